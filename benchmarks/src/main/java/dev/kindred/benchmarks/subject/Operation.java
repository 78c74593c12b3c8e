package dev.kindred.benchmarks.subject;

import java.util.Set;

/** What is timed, in the order of a trial: reads first, since inserts make the store grow. */
public enum Operation {
    FIND,
    AGGREGATE,
    TOP20,
    COUNT,
    FIRST_PAGE,
    DEEP_OFFSET,
    DEEP_CURSOR,
    GROUPING,
    CRITERIA_TOP20,
    SPRING_FIND,
    SPRING_TOP20,
    /** Three queries and ten lazy references. */
    REQUEST,
    /** Through the classes that Kindred's processor generates. */
    TYPED_TOP20,
    UPDATE,
    DELETE,
    INSERT,
    MIXED,
    /** 100 aggregates in one transaction. */
    BULK_LOAD,
    /** Not a time, but the kilobytes that the first load takes. */
    SIZE,
    /** From the start of a JVM to its first find, with 50 entity classes. */
    BOOT;

    /** The six on which the targets rest. */
    public static final Set<Operation> HEADLINE = Set.of(FIND, AGGREGATE, TOP20, UPDATE, DELETE, INSERT);

    public boolean isOfferedBy(Contender contender) {
        return switch (this) {
            case REQUEST, GROUPING, CRITERIA_TOP20, SPRING_FIND, SPRING_TOP20, BOOT -> contender.isJpa();
            case TYPED_TOP20 -> contender.isJpa() && !contender.isPeer();
            default -> true;
        };
    }

    public boolean writes() {
        return compareTo(UPDATE) >= 0;
    }
}
