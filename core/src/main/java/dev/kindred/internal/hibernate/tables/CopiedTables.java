package dev.kindred.internal.hibernate.tables;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Operations;
import dev.kindred.internal.ddl.SqlDatabase;
import dev.kindred.internal.ddl.TableDefinition;
import dev.kindred.internal.ddl.TableDefinition.DefinedColumn;
import dev.kindred.internal.ddl.TableName;
import dev.kindred.internal.hibernate.load.Loader;
import dev.kindred.internal.hibernate.mapping.BasicCodecs;
import dev.kindred.internal.hibernate.mapping.MappedTable;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.StoredForms;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.TableModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.NamespaceTenant;
import dev.kindred.internal.work.TenantOperations;
import jakarta.persistence.PersistenceException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.mapping.Table;
import org.jspecify.annotations.Nullable;

/** A unit and a database for the time of one copy: it pairs the unit's tables with the real ones. */
final class CopiedTables implements AutoCloseable {
    final Unit unit;
    final SqlDatabase database;
    final PlainUnit plain;
    /** Whose tables they are, where tenants have namespaces. */
    final @Nullable NamespaceTenant tenant;

    private final SessionFactoryImplementor factory;
    /** Makes arrays and LOBs on the connection. */
    private final org.hibernate.StatelessSession plainSession;

    private final List<CopiedTable> found = new ArrayList<>();

    /** Converts documents, if there are any. */
    private org.hibernate.@Nullable StatelessSession session;

    private CopiedTables(
            SessionFactoryImplementor factory,
            SqlDatabase database,
            PlainUnit plain,
            @Nullable NamespaceTenant tenant) {
        this.factory = factory;
        this.tenant = tenant;
        this.unit = Unit.of(factory);
        this.database = database;
        this.plain = plain;

        this.plainSession = plain.factory.openStatelessSession(database.connection());
    }

    static CopiedTables open(SessionFactoryImplementor factory, DataSource source, @Nullable String tenant)
            throws SQLException {
        if (Unit.of(factory).hasTenantNamespaces() && (tenant == null || tenant.isEmpty())) {
            throw new PersistenceException(
                    "The unit has kindred.tenants=namespace, and tables do not say whose they are. Start with kindred.tables=ignore, and copy each tenant's with TableCopy.Options.withTenant.");
        }
        if (tenant != null && !Unit.of(factory).hasTenantNamespaces()) {
            throw new PersistenceException(
                    "Only a unit with kindred.tenants=namespace copies one tenant's tables. Leave withTenant out.");
        }
        NamespaceTenant owner = tenant == null ? null : new NamespaceTenant(tenant);
        // One connection at a time, since a pool may have no more.
        PlainUnit plain = new PlainUnit(factory, source, "none");
        try {
            return new CopiedTables(factory, requireNonNull(SqlDatabase.open(source)), plain, owner);
        } catch (SQLException | RuntimeException e) {
            plain.close();
            throw e;
        }
    }

    /** The entities that go with these tables. */
    Operations entitiesIn(Operations all) {
        return tenant == null ? all : new TenantOperations(all, tenant);
    }

    String namespace() {
        return tenant == null ? "" : tenant.namespace();
    }

    List<MappedTable> mapped() {
        return unit.mapping().tables();
    }

    Optional<TableName> find(MappedTable table) throws SQLException {
        return database.find(
                PlainUnit.schemaOf(
                        factory,
                        table.definition().getCatalog(),
                        table.definition().getSchema()),
                table.definition().getName());
    }

    /** Reads the definitions of those that the database has. */
    void read() throws SQLException {
        database.listTables();
        for (MappedTable table : mapped()) {
            TableName name = find(table).orElse(null);
            if (name != null) {
                found.add(paired(table, TableDefinition.read(database, name)));
            }
        }
    }

    List<CopiedTable> all() {
        return found;
    }

    List<CopiedTable> of(KindModel kind, TableModel.TableRole... roles) {
        return found.stream()
                .filter(table -> table.kind().equals(kind)
                        && List.of(roles).contains(table.model().role()))
                .toList();
    }

    private CopiedTable paired(MappedTable table, TableDefinition real) {
        Table expected = plain.tables().stream()
                .filter(each -> each.getName()
                                .equalsIgnoreCase(table.definition().getName())
                        && Objects.equals(each.getSchema(), table.definition().getSchema())
                        && Objects.equals(each.getCatalog(), table.definition().getCatalog()))
                .findFirst()
                .orElseThrow(() -> differs(table, "table"));
        List<@Nullable ColumnBinding> columns = new ArrayList<>();
        for (MappedTable.MappedColumn column : table.columns()) {
            String name = column.definition().getName();
            DefinedColumn defined = real.columns().get(TableDefinition.folded(name));
            columns.add(
                    defined == null || column.selectable() == null
                            ? null
                            : new ColumnBinding(
                                    defined,
                                    expected.getColumns().stream()
                                            .filter(each -> each.getName().equalsIgnoreCase(name))
                                            .findFirst()
                                            .orElseThrow(() -> differs(table, "column " + name)),
                                    codecOf(table.model(), columns.size(), column),
                                    plain,
                                    (SharedSessionContractImplementor) plainSession));
        }
        return new CopiedTable(table.model(), real, expected, columns);
    }

    private static PersistenceException differs(MappedTable table, String part) {
        return new PersistenceException("On this database Hibernate has another name for the " + part + " of "
                + table.table() + ". State the name in the mapping.");
    }

    private BasicCodec codecOf(TableModel model, int position, MappedTable.MappedColumn column) {

        BasicCodec codec = column.codec();
        if (codec != null) {
            return BasicCodecs.ofColumn(requireNonNull(column.selectable()).getJdbcMapping(), codec, factory);
        }
        ValueModel document = model.values().values().stream()
                .flatMap(List::stream)
                .filter(group -> group.columns().contains(position))
                .findFirst()
                .orElseThrow()
                .value();
        if (session == null) {
            session = tenant == null
                    ? factory.openStatelessSession()
                    : factory.withStatelessOptions()
                            .tenantIdentifier(
                                    factory.getTenantIdentifierJavaType().fromString(tenant.namespace()))
                            .openStatelessSession();
        }
        SharedSessionContractImplementor converting = (SharedSessionContractImplementor) session;
        return new BasicCodec(
                EmbeddedEntity.class,
                value -> StoredForms.of(converting).toStored(document, value),
                stored -> SessionWork.of(converting)
                        .read(work -> new Loader(converting, work, true).value(document, stored)));
    }

    @Override
    public void close() throws SQLException {
        try (plain;
                database;
                plainSession) {
            if (session != null) {
                session.close();
            }
        }
    }
}
