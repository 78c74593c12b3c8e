package dev.kindred.datastore.internal.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Placement;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Processes whose background work is stepped by hand, on one clock, through cases that chance seldom reaches. */
class JournalStepsTest {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final Bounds BOUNDS =
            new Bounds(3 * SECOND, SECOND / 2, 30 * SECOND, 60 * SECOND, 1 << 20, 1 << 18, 4_000, 1 << 20);
    private static final Range DATA = Range.prefixed(new byte[] {1});

    private final TestStore location = Backend.MEMORY.create();
    private final Store table = location.openRaw();
    private long now;
    private Runnable beforeRead = () -> {};

    private final Environment clock = new Environment() {
        @Override
        public long nanos() {
            return now;
        }

        @Override
        public long millis() {
            return 1_700_000_000_000L + now / 1_000_000;
        }

        @Override
        public void park(long nanos) {
            now += nanos;
        }

        @Override
        public long random() {
            return ThreadLocalRandom.current().nextLong();
        }
    };

    @BeforeEach
    void create() {
        table.commit(Journal.create(new Batch(), 0, false, clock));
    }

    @AfterEach
    void close() {
        table.close();
    }

    private Journal boot() {
        return boot(batch -> {});
    }

    private Journal boot(Consumer<Batch> beforeCommit) {
        Store watched = new Store() {
            @Override
            public Snapshot snapshot() {
                beforeRead.run();
                return table.snapshot();
            }

            @Override
            public boolean commit(Batch batch) {
                beforeCommit.accept(batch);
                return table.commit(batch);
            }

            @Override
            public void close() {}
        };
        Journal journal = new Journal(watched, clock.random(), clock, BOUNDS, true);
        journal.follower.poll();
        return journal;
    }

    private static Batch rows(int from, int to, int bytes) {
        Batch batch = new Batch();
        for (int i = from; i < to; i++) {
            batch.put(ByteArrays.concat(DATA.from(), JournalRows.bytesOf(i)), new byte[bytes]);
        }
        return batch;
    }

    private static int count(Journal journal) {
        try (Snapshot snapshot = journal.snapshot(true)) {
            return snapshot.scan(DATA).size();
        }
    }

    private List<Row> stored(Range range) {
        return table.readOnce(List.of(range)).get(0);
    }

    private void applyAll(Journal journal) {
        for (int round = 0; round < 2; round++) {
            now += 4 * SECOND;
            journal.apply();
        }
        assertThat(journal.status().unappliedRecords()).isZero();
    }

    @Test
    void anApplierThatDiesLosesNoRowThatWasWrittenAfterADeletionWhichItRepeats() {
        Journal first = boot();
        first.commit(new Batch().deleteRange(DATA));
        first.commit(rows(100, 300, 8));
        now += 2 * SECOND;
        first.commit(rows(0, 100, 8));
        AtomicInteger pieces = new AtomicInteger();
        Journal late = boot(batch -> {
            if (pieces.incrementAndGet() > 1) {
                throw new StoreException("killed");
            }
        });
        now += 2 * SECOND;
        first.apply();
        assertThat(stored(DATA)).hasSize(200);

        /* The late process has all three records in one run. */
        now += 2 * SECOND;
        assertThatThrownBy(late::apply).hasMessage("killed");
        assertThat(count(boot())).isEqualTo(300);
        applyAll(boot());
        assertThat(stored(DATA)).hasSize(300);
    }

    @Test
    void aLongRangeIsOneEntryButIsDeletedInPieces() {
        List<Integer> deleted = new ArrayList<>();
        Journal journal = boot(batch ->
                batch.deletedRanges().forEach(range -> deleted.add(stored(range).size())));
        journal.commit(rows(0, 1_000, 8));
        applyAll(journal);
        journal.commit(rows(500, 510, 8).deleteRange(DATA));
        assertThat(journal.status().unappliedBytes()).isLessThan(2_000);
        assertThat(count(journal)).isEqualTo(10);
        applyAll(journal);
        assertThat(stored(DATA)).hasSize(10);
        assertThat(deleted).hasSizeGreaterThan(10).allMatch(rows -> rows <= 50);
    }

    @Test
    void aDatabaseThatLosesOnlyTheApplyingIsNoticed() {
        Journal journal = boot();
        journal.commit(rows(0, 10, 8));
        List<Row> dump = location.dump();
        applyAll(journal);
        location.restore(dump);

        assertThatThrownBy(() -> count(journal)).hasMessageContaining("gone back in time");
        assertThat(count(journal)).isEqualTo(10);
        assertThat(journal.commit(rows(10, 20, 8))).isTrue();
        applyAll(journal);
        assertThat(stored(DATA)).hasSize(20);
    }

    @Test
    void aLateAnswerFromBeforeTheDatabaseWentBackHidesNoLaterCommit() {
        List<Row> dump = location.dump();
        Journal reader = boot();
        boot().commit(rows(0, 1, 8));
        Row header = stored(Range.only(
                        JournalRows.header(reader.follower.state().overlay().head() + 1)))
                .get(0);
        location.restore(dump);
        boot().commit(rows(10, 20, 8));

        // The answer of another thread's poll comes in while this one is on its way.
        beforeRead = () -> {
            beforeRead = () -> {};
            reader.follower.take(JournalRecord.read(header, List.of()), null);
        };

        assertThat(count(reader)).isEqualTo(10);
    }

    /** Stores a record of one row as the server does when it passes some others, which this leaves out. */
    private void place(long basis, int passed) {
        Batch batch = new JournalRecord(
                        basis + 1,
                        clock.random(),
                        0,
                        clock.millis(),
                        7,
                        JournalRecord.RecordType.COMMITS,
                        Control.FREE,
                        false,
                        Changes.of(rows(passed, passed + 1, 8)))
                .writeTo(new Batch().placing(new Placement(List.of(), null, later -> {})));
        table.commit(new Batch()
                .put(
                        JournalRows.header(basis + 1 + passed),
                        batch.writes().firstEntry().getValue()));
    }

    @Test
    void aCommitDoesNotTakeTheNumberOfAGapFromARecordThatWasCheckedWithoutIt() {
        Journal journal = new Journal(table, 1, clock, BOUNDS, true);
        place(journal.follower.state().overlay().head(), 1);
        byte[] key = rows(1, 2, 8).writes().firstKey();

        assertThat(journal.commit(new Batch().expect(key, null).put(key, new byte[1])))
                .isFalse();
    }

    @Test
    void aDumpThatLacksCommitsWhichWereUnderWayOpensWithAllThatItHas() {
        long basis = boot().follower.state().overlay().head();
        place(basis, 1);
        place(basis, 4);

        assertThatThrownBy(() -> count(new Journal(table, 1, clock, BOUNDS, false)))
                .hasMessageContaining("Open it once with kindred.background_writes=true");
        Journal journal = boot();
        assertThat(count(journal)).isEqualTo(2);
        assertThat(journal.commit(rows(10, 13, 8))).isTrue();
        assertThat(count(new Journal(table, 1, clock, BOUNDS, false))).isEqualTo(5);
        applyAll(journal);
        assertThat(stored(DATA)).hasSize(5);
    }

    @Test
    void aMissingRecordThatAnyLaterOneKnewIsNotPassedOver() {
        long basis = boot().follower.state().overlay().head();
        place(basis, 1);
        place(basis + 1, 1);

        assertThatThrownBy(this::boot).hasMessageContaining("lacks record " + (basis + 1));
        assertThat(stored(Range.only(JournalRows.header(basis + 1)))).isEmpty();
    }

    @Test
    void laterRecordsCannotBeGivenUpOnceTheTableHasSomeOfThem() {
        long basis = boot().follower.state().overlay().head();
        place(basis + 1, 0);
        table.commit(new Batch().put(JournalRows.MARKER, new Marker(basis, basis + 2, 7, 0).bytes()));

        assertThatThrownBy(this::boot).hasMessageEndingWith("depend. Restore the table from a dump.");
    }

    @Test
    void aTrimClearsATailThatARestoreHasLeftBehind() {
        Journal journal = boot();
        table.commit(new Batch()
                .put(
                        JournalRows.TAIL,
                        JournalRows.bytesOf(journal.follower.state().overlay().head())));
        journal.commit(rows(0, 1, 8));
        applyAll(journal);
        now += 40 * SECOND;
        journal.apply();

        assertThat(stored(Range.only(JournalRows.TAIL))).extracting(Row::value).containsExactly(Tail.CLEARED);
    }

    @Test
    void processesThatEachLiveForAMomentStillApplyAndTrim() {
        for (int minute = 0; minute < 40; minute++, now += 60 * SECOND) {
            Journal brief = boot();
            brief.commit(rows(minute, minute + 1, 8));
            brief.leave();
        }
        assertThat(stored(DATA)).hasSizeBetween(33, 35);
        assertThat(stored(JournalRows.ALL)).hasSizeLessThan(11);
        assertThat(count(boot())).isEqualTo(40);
    }

    @Test
    void deletedDataLeavesTheJournalWithinFortySecondsThoughNothingFollowsIt() {
        Journal journal = boot();
        byte[] secret = "secret".getBytes(ISO_8859_1);
        journal.commit(new Batch().put(new byte[] {1, 1}, secret));
        journal.commit(new Batch().delete(new byte[] {1, 1}));
        BooleanSupplier lingers =
                () -> location.dump().stream().anyMatch(row -> new String(row.value(), ISO_8859_1).contains("secret"));
        assertThat(lingers.getAsBoolean()).isTrue();
        for (; now < 40 * SECOND; now += BOUNDS.tick()) {
            journal.follow();
            journal.apply();
        }
        assertThat(lingers.getAsBoolean()).isFalse();
    }

    @Test
    void bulkWritesLeaveRoomForSmallCommitsAndAllStopAtTheBound() {
        Journal journal = boot();
        int next = 0;
        for (; now == 0; next += 10) {
            journal.commit(rows(next, next + 10, 7_000));
        }
        long waited = now;
        assertThat(journal.commit(rows(0, 1, 8))).isTrue();
        assertThat(now).isEqualTo(waited);

        int from = next;
        assertThatThrownBy(() -> IntStream.range(from, from + 100).forEach(i -> journal.commit(rows(i, i + 1, 7_000))))
                .hasMessageContaining("The journal is full");
        assertThat(journal.status().unappliedBytes()).isLessThan(BOUNDS.unappliedBytes() + 8_000);
        journal.apply();
        assertThat(journal.commit(rows(0, 1, 8))).isTrue();
    }

    @Test
    void anInterruptOfTheThreadThatAppendsForAllFailsNobody() {
        Journal journal =
                boot(batch -> assertThat(Thread.currentThread().isInterrupted()).isFalse());
        Thread.currentThread().interrupt();
        try {
            assertThat(journal.commit(rows(0, 1, 8))).isTrue();
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }
}
