package dev.kindred.datastore.internal.lock;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A lock's row: the sessions that hold it or wait for it, in order. The holders are the longest run from the front in which
 * no two sessions exclude each other. So leaving the queue hands the lock on, and nobody but a session itself can take
 * its hold away while it lives.
 */
record LockQueue(List<Claim> claims) {
    static final LockQueue EMPTY = new LockQueue(List.of());

    record Claim(long session, Strength strength) {}

    static LockQueue of(byte @Nullable [] row) {
        if (row == null) {
            return EMPTY;
        }
        ByteReader in = new ByteReader(row);
        List<Claim> claims = new ArrayList<>();
        for (long left = in.varint(); left > 0; left--) {
            claims.add(new Claim(in.bigEndian(Long.BYTES), Strength.of(in.next() == 1)));
        }
        return new LockQueue(claims);
    }

    /** The count comes first, so that no row is a prefix of another, and a condition on it is exact. */
    private byte @Nullable [] row() {
        ByteWriter out = new ByteWriter().varint(claims.size());
        claims.forEach(
                claim -> out.bigEndian(claim.session, Long.BYTES).put(claim.strength == Strength.EXCLUSIVE ? 1 : 0));
        return claims.isEmpty() ? null : out.toArray();
    }

    /** Adds the change from this queue to another to a batch. */
    void replace(Key name, LockQueue next, Batch batch) {
        if (!equals(next)) {
            byte[] key = Layout.lock(name);
            byte[] value = next.row();
            batch.expect(key, row());
            if (value == null) {
                batch.delete(key);
            } else {
                batch.put(key, value);
            }
        }
    }

    List<Claim> holders() {
        for (int i = 1; i < claims.size(); i++) {
            Claim next = claims.get(i);
            for (Claim ahead : claims.subList(0, i)) {
                if (ahead.session != next.session && ahead.strength.excludes(next.strength)) {
                    return claims.subList(0, i);
                }
            }
        }
        return claims;
    }

    private int lastOf(long session) {
        int last = claims.size() - 1;
        while (last >= 0 && claims.get(last).session != session) {
            last--;
        }
        return last;
    }

    boolean has(long session) {
        return lastOf(session) >= 0;
    }

    /** Whether it is the turn of the session's latest claim. */
    boolean grants(long session) {
        return has(session) && lastOf(session) < holders().size();
    }

    LockQueue without(LongPredicate sessions) {
        return new LockQueue(
                claims.stream().filter(claim -> !sessions.test(claim.session)).toList());
    }

    /**
     * The queue in which a claim is its session's latest. A session whose turn it has been goes to the back if others wait.
     *
     * @param queued whether its latest claim has yet to have its turn
     * @param inUse whether any of its transactions relies on the claims that it holds
     * @param upgrade whether one of those makes this claim, which then goes ahead of those that wait for it
     */
    LockQueue with(Claim claim, boolean queued, boolean inUse, boolean upgrade) {
        int holding = holders().size();
        int last = lastOf(claim.session);
        boolean othersWait =
                claims.subList(holding, claims.size()).stream().anyMatch(other -> other.session != claim.session);
        boolean keepsPlace = last >= 0 && claims.get(last).equals(claim) && (queued || !othersWait);
        List<Claim> next = new ArrayList<>();
        int afterHolders = 0;
        for (int i = 0; i < claims.size(); i++) {
            if (claims.get(i).session != claim.session || (inUse && i < holding) || (keepsPlace && i == last)) {
                next.add(claims.get(i));
                afterHolders += i < holding ? 1 : 0;
            }
        }
        if (!keepsPlace) {
            // Dropping a claim of its own may have made others holders, and nobody goes ahead of a holder.
            next.add(
                    upgrade
                            ? Math.max(
                                    afterHolders, new LockQueue(next).holders().size())
                            : next.size(),
                    claim);
        }
        return new LockQueue(next);
    }
}
