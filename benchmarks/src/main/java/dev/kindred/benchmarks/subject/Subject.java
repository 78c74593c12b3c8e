package dev.kindred.benchmarks.subject;

import java.time.Instant;
import java.util.List;

/** One interface to one store. Each call is one transaction. Reads give what their caller needs to check them. */
public interface Subject extends AutoCloseable {
    /** Stores the aggregates with these numbers, and gives their ids. */
    long[] insert(long first, int count);

    Instant find(long id);

    boolean loadsWhole(long id);

    void update(long id);

    void delete(long id);

    List<Instant> newest(int group);

    long count(int group);

    /** A page in the order of the ids. */
    List<Instant> pageAtOffset(int offset);

    /** The same page, reached by a cursor or by its first id. */
    List<Instant> pageFrom(int offset, long id);

    Totals totals();

    /** What is stored, to check the writes by. */
    record Totals(long roots, long children, long tags, long counted) {}

    @Override
    void close();
}
