package dev.kindred.internal.work;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Revision;
import dev.kindred.datastore.Revisions;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** An entity's history as one tenant sees it: empty, unless the entity last belonged to that tenant. */
record TenantRevisions(Revisions all, Tenant tenant) implements Revisions {
    /** No deletion follows another, so one of the last two revisions has an entity. */
    private boolean isOwn() {
        return all.newest(2).stream()
                .map(Revision::entity)
                .filter(Objects::nonNull)
                .limit(1)
                .allMatch(last -> tenant.shown(last) != null);
    }

    /** Empty for a time when it was another tenant's. */
    private Optional<Revision> shown(Revision revision) {
        Entity entity = revision.entity();
        return entity == null
                ? Optional.of(revision)
                : Optional.ofNullable(tenant.shown(entity))
                        .map(own -> new Revision(revision.number(), revision.time(), own));
    }

    @Override
    public List<Revision> before(long number, int count) {
        return isOwn()
                ? all.before(number, count).stream()
                        .flatMap(revision -> shown(revision).stream())
                        .toList()
                : List.of();
    }

    @Override
    public Optional<Revision> get(long number) {
        return all.get(number).filter(unused -> isOwn()).flatMap(this::shown);
    }

    @Override
    public Optional<Revision> asOf(Instant time) {
        return all.asOf(time).filter(unused -> isOwn()).flatMap(this::shown);
    }

    @Override
    public Entity restore(long number) {
        if (get(number).isEmpty()) {
            throw new IllegalArgumentException("The tenant has no revision " + number + " of this entity to restore.");
        }
        return requireNonNull(tenant.shown(all.restore(number)));
    }

    @Override
    public void erase() {
        if (isOwn()) {
            all.erase();
        }
    }
}
