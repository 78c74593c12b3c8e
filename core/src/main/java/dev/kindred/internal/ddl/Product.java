package dev.kindred.internal.ddl;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** The databases whose tables can be copied, each with the queries that JDBC's metadata lacks. */
public enum Product {
    /** Also MariaDB. Its schemas are JDBC's catalogs. */
    MYSQL(
            """
SELECT table_schema, table_name, table_type, table_schema = DATABASE() FROM information_schema.tables WHERE table_schema = DATABASE() OR table_schema IN (%s)""",
            """
SELECT column_name, column_default, collation_name, CASE WHEN extra LIKE '%on update%' THEN 'ON UPDATE' WHEN extra LIKE '%auto_increment%' THEN 'IDENTITY'
WHEN generation_expression <> '' THEN 'GENERATED' END FROM information_schema.columns WHERE table_schema = ? AND table_name = ?""",
            """
SELECT c.constraint_name, c.check_clause FROM information_schema.check_constraints c JOIN information_schema.table_constraints t
ON t.constraint_schema = c.constraint_schema AND t.constraint_name = c.constraint_name AND t.constraint_type = 'CHECK'
WHERE t.table_schema = ? AND t.table_name = ?""",
            "SELECT auto_increment - 1 FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
            ""),
    POSTGRESQL("""
SELECT n.nspname, c.relname, CASE WHEN c.relkind IN ('v', 'm') THEN 'VIEW' WHEN c.relkind = 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, pg_table_is_visible(c.oid)
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm', 'S') AND n.nspname <> 'pg_catalog' AND (pg_table_is_visible(c.oid) OR LOWER(n.nspname) IN (%s))""", """
SELECT column_name, column_default, CASE WHEN udt_name = 'citext' THEN 'ci' WHEN EXISTS (SELECT FROM pg_collation WHERE collname = collation_name AND NOT collisdeterministic) THEN 'ci' END,
CASE WHEN is_identity = 'YES' OR column_default LIKE 'nextval(%' THEN 'IDENTITY' WHEN is_generated <> 'NEVER' THEN 'GENERATED' END
FROM information_schema.columns WHERE table_schema = ? AND table_name = ?""", """
SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE contype IN ('c', 'x') AND conrelid = (quote_ident(?) || '.' || quote_ident(?))::regclass""", """
SELECT MAX(pg_sequence_last_value(pg_get_serial_sequence(attrelid::regclass::text, attname))) FROM pg_attribute
WHERE attrelid = (quote_ident(?) || '.' || quote_ident(?))::regclass AND attnum > 0 AND NOT attisdropped""", "ctid"),
    H2(
            """
SELECT * FROM (SELECT TABLE_SCHEMA S, TABLE_NAME, TABLE_TYPE, TABLE_SCHEMA = CURRENT_SCHEMA FROM INFORMATION_SCHEMA.TABLES
UNION ALL SELECT SEQUENCE_SCHEMA, SEQUENCE_NAME, 'SEQUENCE', SEQUENCE_SCHEMA = CURRENT_SCHEMA FROM INFORMATION_SCHEMA.SEQUENCES) T WHERE S = CURRENT_SCHEMA OR LOWER(S) IN (%s)""",
            """
SELECT COLUMN_NAME, COLUMN_DEFAULT, CASE WHEN UPPER(DATA_TYPE) = 'VARCHAR_IGNORECASE' THEN 'ci' END,
CASE WHEN COLUMN_ON_UPDATE IS NOT NULL THEN 'ON UPDATE' WHEN IS_IDENTITY = 'YES' THEN 'IDENTITY' WHEN IS_GENERATED <> 'NEVER' THEN 'GENERATED' END
FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?""",
            """
SELECT C.CONSTRAINT_NAME, C.CHECK_CLAUSE FROM INFORMATION_SCHEMA.CHECK_CONSTRAINTS C JOIN INFORMATION_SCHEMA.TABLE_CONSTRAINTS T
ON T.CONSTRAINT_SCHEMA = C.CONSTRAINT_SCHEMA AND T.CONSTRAINT_NAME = C.CONSTRAINT_NAME WHERE T.TABLE_SCHEMA = ? AND T.TABLE_NAME = ?""",
            "SELECT MAX(IDENTITY_BASE) - 1 FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?",
            "_ROWID_"),
    /** Many applications' tests run on it. */
    HSQLDB(
            H2.tables,
            """
SELECT COLUMN_NAME, COLUMN_DEFAULT, CASE WHEN COLLATION_NAME LIKE '%UCC%' THEN 'ci' END,
CASE WHEN IS_IDENTITY = 'YES' THEN 'IDENTITY' WHEN IS_GENERATED <> 'NEVER' THEN 'GENERATED' END
FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?""",
            H2.checks + " AND C.CHECK_CLAUSE NOT LIKE '%IS NOT NULL'",
            "SELECT MAX(CAST(IDENTITY_START AS BIGINT)) - 1 FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?",
            "");

    /** Each table's schema, name and type, and whether it is found without its schema. */
    final String tables;
    /** Each column's name, default and collation, and how else it is filled. */
    final String columns;

    final String checks;
    final String lastIdentity;
    private final String position;

    Product(String tables, String columns, String checks, String lastIdentity, String position) {
        this.tables = tables;
        this.columns = columns;
        this.checks = checks;
        this.lastIdentity = lastIdentity;
        this.position = position;
    }
    /** Empty for any other database. */
    public static Optional<Product> of(Connection connection) throws SQLException {
        return Optional.ofNullable(
                switch (connection.getMetaData().getDatabaseProductName()) {
                    case "MySQL", "MariaDB" -> MYSQL;
                    case "PostgreSQL" -> POSTGRESQL;
                    case "H2" -> H2;
                    case "HSQL Database Engine" -> HSQLDB;
                    default -> null;
                });
    }

    public String quoted(String name) {
        String quote = this == MYSQL ? "`" : "\"";
        return quote + name.replace(quote, quote + quote) + quote;
    }
    /** What sorts a table's rows as a plain select gives them; empty if nothing does. */
    public String position() {
        return position;
    }
}
