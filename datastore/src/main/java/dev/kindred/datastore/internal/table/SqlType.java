package dev.kindred.datastore.internal.table;

/** The types that columns have. Text and bytes have no length here, and times have nanoseconds. */
public enum SqlType {
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INTEGER,
    BIGINT,
    REAL,
    DOUBLE,
    NUMERIC,
    /** One character. */
    CHAR,
    VARCHAR,
    /** A key as the tools write it, such as {@code Post(7)}. */
    KEY,
    VARBINARY,
    UUID,
    DATE,
    TIME,
    TIME_WITH_TIME_ZONE,
    TIMESTAMP,
    TIMESTAMP_WITH_TIME_ZONE,
    INTERVAL,
    JSON,
    ARRAY;

    public boolean isNumber() {
        return compareTo(TINYINT) >= 0 && compareTo(NUMERIC) <= 0;
    }
}
