package dev.kindred.internal.hibernate.tables;

import dev.kindred.datastore.ScalarType;
import dev.kindred.internal.ddl.Product;
import dev.kindred.internal.ddl.SqlDatabase;
import dev.kindred.internal.ddl.TableName;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.hibernate.write.IdGenerator;
import java.sql.SQLException;
import java.util.List;
import org.hibernate.boot.model.naming.Identifier;
import org.hibernate.boot.model.relational.QualifiedName;
import org.hibernate.boot.model.relational.QualifiedNameParser;
import org.hibernate.generator.Generator;
import org.hibernate.id.enhanced.SequenceStyleGenerator;
import org.hibernate.id.enhanced.TableGenerator;
import org.jspecify.annotations.Nullable;

/** How far a database has counted a class's ids. Those of deleted rows may live on elsewhere, and are not given again. */
record IdCounters(PlainUnit plain, SqlDatabase database) {
    /** The highest id that may have been given out, or 0. */
    long lastOf(CopiedTable table) throws SQLException {
        Generator generator = plain.factory
                .getMappingMetamodel()
                .getEntityDescriptor(table.model().type().javaType())
                .getGenerator();
        long last =
                Math.max(highestId(table), database.lastIdentity(table.real().name()));
        if (generator instanceof SequenceStyleGenerator counter) {
            TableName sequence = find(counter.getDatabaseStructure().getPhysicalName());
            return sequence == null ? last : Math.max(last, database.lastValue(sequence));
        }
        if (generator instanceof TableGenerator counter) {
            TableName counters = find(QualifiedNameParser.INSTANCE.parse(counter.getTableName()));
            return counters == null
                    ? last
                    : Math.max(
                            last,
                            database.number(
                                    "SELECT MAX(" + counter.getValueColumnName() + ") FROM " + counters.sql()
                                            + " WHERE " + counter.getSegmentColumnName() + " = ?",
                                    counter.getSegmentValue()));
        }
        return last;
    }

    private long highestId(CopiedTable table) throws SQLException {
        List<Integer> id = table.model().holder().columns();
        return id.size() == 1
                        && table.table().columns().get(id.get(0)).type().stored() == ScalarType.INTEGER
                        && Unit.of(plain.kindred)
                                        .mapping()
                                        .of(table.model().type())
                                        .persister()
                                        .getGenerator()
                                instanceof IdGenerator
                ? database.number("SELECT MAX(" + table.sql("", id).get(0) + ") FROM " + table.sql())
                : 0;
    }

    /** Has the database's own generators go on after the ids that were exported. MySQL's identity columns do so by themselves. */
    void catchUp(List<CopiedTable> tables) throws SQLException {
        for (CopiedTable table : tables) {
            for (int position : table.present()) {
                String column = table.sql("", List.of(position)).get(0);
                if (database.product() != Product.MYSQL
                        && "IDENTITY".equals(table.column(position).defined.filledBy())) {
                    database.execute("ALTER TABLE " + table.sql() + " ALTER COLUMN " + column + " RESTART WITH "
                            + (Math.max(0, database.number("SELECT MAX(" + column + ") FROM " + table.sql())) + 1));
                }
            }
        }
        plain.factory.getSchemaManager().resynchronizeGenerators();
    }

    private @Nullable TableName find(QualifiedName name) throws SQLException {
        return database.find(
                        PlainUnit.schemaOf(plain.factory, text(name.getCatalogName()), text(name.getSchemaName())),
                        name.getObjectName().getText())
                .orElse(null);
    }

    private static @Nullable String text(@Nullable Identifier name) {
        return name == null ? null : name.getText();
    }
}
