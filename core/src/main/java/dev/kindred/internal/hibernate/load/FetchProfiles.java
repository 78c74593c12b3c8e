package dev.kindred.internal.hibernate.load;

import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.model.Attribute;
import java.util.HashSet;
import java.util.Set;
import org.hibernate.engine.FetchTiming;
import org.hibernate.engine.profile.DefaultFetchProfile;
import org.hibernate.engine.profile.Fetch;
import org.hibernate.engine.spi.LoadQueryInfluencers;
import org.hibernate.engine.spi.SharedSessionContractImplementor;

/** Which relations load with their entity: the eager ones, and those that a session's enabled fetch profiles name. */
record FetchProfiles(Set<Attribute> named) {
    private static final FetchProfiles NONE = new FetchProfiles(Set.of());

    static FetchProfiles enabledIn(SharedSessionContractImplementor session, Mapping mapping) {
        LoadQueryInfluencers influencers = session.getLoadQueryInfluencers();
        if (!influencers.hasEnabledFetchProfiles()) {
            return NONE;
        }
        Set<Attribute> named = new HashSet<>();
        for (String name : influencers.getEnabledFetchProfileNames()) {
            // The default profile names what is eager anyway.
            if (!name.equals(DefaultFetchProfile.HIBERNATE_DEFAULT_PROFILE)) {
                for (Fetch fetch : session.getFactory()
                        .getSqlTranslationEngine()
                        .getFetchProfile(name)
                        .getFetches()
                        .values()) {
                    if (fetch.getTiming() == FetchTiming.IMMEDIATE) {
                        named.add(
                                Attribute.last(mapping.of(fetch.getAssociation().getOwner())
                                        .model()
                                        .path(fetch.getAssociation().getAssociationPath())));
                    }
                }
            }
        }
        return new FetchProfiles(named);
    }

    boolean isEager(Attribute attribute) {
        return attribute.is(Attribute.Trait.EAGER) || named.contains(attribute);
    }
}
