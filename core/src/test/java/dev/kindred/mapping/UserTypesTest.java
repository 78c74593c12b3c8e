package dev.kindred.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.sqlmapping.Outcomes;
import dev.kindred.testing.Scenario;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.io.Serializable;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.hibernate.annotations.CompositeType;
import org.hibernate.annotations.MapKeyType;
import org.hibernate.annotations.Type;
import org.hibernate.annotations.TypeRegistration;
import org.hibernate.exception.DataException;
import org.hibernate.metamodel.spi.ValueAccess;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.usertype.CompositeUserType;
import org.hibernate.usertype.ParameterizedType;
import org.hibernate.usertype.UserType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Attributes with a {@link UserType} or a {@link CompositeUserType}, against Hibernate on H2. */
class UserTypesTest {
    record Code(String text) implements Serializable {}

    record Money(long cents, String currency) implements Serializable {}

    abstract static class Immutable<T> implements UserType<T> {
        @Override
        public T deepCopy(T value) {
            return value;
        }

        @Override
        public boolean isMutable() {
            return false;
        }
    }

    public static class CodeType extends Immutable<Code> implements ParameterizedType {
        private String prefix = "";

        @Override
        public void setParameterValues(Properties parameters) {
            prefix = parameters.getProperty("prefix", "");
        }

        @Override
        public int getSqlType() {
            return Types.VARCHAR;
        }

        @Override
        public Class<Code> returnedClass() {
            return Code.class;
        }

        @Override
        public @Nullable Code nullSafeGet(ResultSet row, int position, WrapperOptions options) throws SQLException {
            String text = row.getString(position);
            return text == null ? null : new Code(text.substring(prefix.length()));
        }

        @Override
        public void nullSafeSet(PreparedStatement statement, @Nullable Code code, int position, WrapperOptions options)
                throws SQLException {
            statement.setString(position, code == null ? null : prefix + code.text);
        }
    }

    /** It changes in place, and gives null a meaning. */
    public static class BitsType implements UserType<BitSet> {
        @Override
        public int getSqlType() {
            return Types.INTEGER;
        }

        @Override
        public Class<BitSet> returnedClass() {
            return BitSet.class;
        }

        @Override
        public @Nullable BitSet deepCopy(@Nullable BitSet bits) {
            return bits == null ? null : (BitSet) bits.clone();
        }

        @Override
        public boolean isMutable() {
            return true;
        }

        @Override
        public BitSet nullSafeGet(ResultSet row, int position, WrapperOptions options) throws SQLException {
            int word = row.getInt(position);
            return BitSet.valueOf(new long[] {row.wasNull() ? 1 : word});
        }

        @Override
        public void nullSafeSet(
                PreparedStatement statement, @Nullable BitSet bits, int position, WrapperOptions options)
                throws SQLException {
            if (bits == null) {
                statement.setNull(position, Types.INTEGER);
            } else {
                statement.setObject(position, bits.isEmpty() ? 0L : bits.toLongArray()[0], Types.INTEGER);
            }
        }
    }

    public static class MonthType extends Immutable<YearMonth> {
        @Override
        public int getSqlType() {
            return Types.TIMESTAMP;
        }

        @Override
        public Class<YearMonth> returnedClass() {
            return YearMonth.class;
        }

        @Override
        public @Nullable YearMonth nullSafeGet(ResultSet row, int position, WrapperOptions options)
                throws SQLException {
            LocalDateTime start = row.getObject(position, LocalDateTime.class);
            return start == null ? null : YearMonth.from(start);
        }

        @Override
        public void nullSafeSet(
                PreparedStatement statement, @Nullable YearMonth month, int position, WrapperOptions options)
                throws SQLException {
            statement.setTimestamp(
                    position,
                    month == null ? null : Timestamp.valueOf(month.atDay(1).atStartOfDay()));
        }
    }

    public static class MoneyType implements CompositeUserType<Money> {
        static class Columns {
            @Column(name = "price_cents")
            long cents;

            @Column(length = 3)
            @Nullable
            String currency;
        }

        @Override
        public Object getPropertyValue(Money money, int property) {
            return property == 0 ? (Object) money.cents : money.currency;
        }

        @Override
        public Money instantiate(ValueAccess values) {
            return new Money(values.getValue(0, Long.class), values.getValue(1, String.class));
        }

        @Override
        public Class<?> embeddable() {
            return Columns.class;
        }

        @Override
        public Class<Money> returnedClass() {
            return Money.class;
        }

        @Override
        public boolean equals(Money a, Money b) {
            return Objects.equals(a, b);
        }

        @Override
        public int hashCode(Money money) {
            return money.hashCode();
        }

        @Override
        public Money deepCopy(Money money) {
            return money;
        }

        @Override
        public boolean isMutable() {
            return false;
        }

        @Override
        public Serializable disassemble(Money money) {
            return money;
        }

        @Override
        public Money assemble(Serializable cached, Object owner) {
            return (Money) cached;
        }

        @Override
        public Money replace(Money detached, Money managed, Object owner) {
            return detached;
        }
    }

    @Entity(name = "Offer")
    @TypeRegistration(basicClass = YearMonth.class, userType = MonthType.class)
    static class Offer {
        @Id
        @Type(CodeType.class)
        @Nullable
        Code id;

        @Type(value = CodeType.class, parameters = @org.hibernate.annotations.Parameter(name = "prefix", value = "c-"))
        @Column(unique = true, length = 5)
        @Nullable
        Code code;

        @Type(BitsType.class)
        @Nullable
        BitSet flags;

        @Nullable
        @Column(columnDefinition = "timestamp")
        YearMonth due;

        @Embedded
        @CompositeType(MoneyType.class)
        @Nullable
        Money price;

        @ElementCollection
        @MapKeyType(CodeType.class)
        @CompositeType(MoneyType.class)
        Map<Code, Money> extras = new HashMap<>();

        @Override
        public String toString() {
            return Arrays.asList(id, code, flags, due, price, Outcomes.sorted(extras.entrySet()))
                    .toString();
        }
    }

    private static Offer offer(int number) {
        Offer offer = new Offer();
        offer.id = new Code("o" + number);
        if (number > 0) {
            offer.code = new Code("x" + number);
            offer.flags = BitSet.valueOf(new long[] {number});
            offer.due = YearMonth.of(2020, 7 - number);
            offer.price = new Money(number * 100L, number == 2 ? "USD" : "EUR");
            offer.extras.put(new Code("e"), new Money(number, "EUR"));
        }
        return offer;
    }

    @Test
    void valuesAreStoredQueriedAndChangedAsTheirColumns() {
        Scenario.agree(Backend.MEMORY, List.of(Offer.class), story -> {
            story.step(em -> IntStream.range(0, 4).forEach(i -> em.persist(offer(i))));
            story.step(em -> {
                Offer first = em.find(Offer.class, new Code("o1"));
                requireNonNull(first.flags).set(4);
                first.price = new Money(5, "EUR");
                em.find(Offer.class, new Code("o3")).price = null;
            });
            Outcomes outcomes = new Outcomes(story);
            outcomes.statements("""
                from Offer order by due
                select code, flags, price, price.cents from Offer
                select price.currency, sum(price.cents), max(due) from Offer group by price.currency
                select key(e), value(e).cents from Offer o join o.extras e
                select id from Offer where cast(code as string) like 'c-%' and flags is not null""");
            Map<String, Object> conditions = new TreeMap<>(Map.of(
                    "code = :x",
                    new Code("x2"),
                    "id in :x",
                    List.of(new Code("o0"), new Code("o3")),
                    "due < :x",
                    YearMonth.of(2020, 6),
                    "flags = :x",
                    BitSet.valueOf(new long[] {17}),
                    "price = :x",
                    new Money(200, "USD")));
            conditions.forEach((condition, value) -> outcomes.see(
                    condition,
                    em -> Outcomes.sorted(em.createQuery("from Offer where " + condition, Offer.class)
                            .setParameter("x", value)
                            .getResultList())));
            story.step(em -> em.createQuery(
                            "update Offer set due = :due, price.cents = price.cents + 1 where price is not null")
                    .setParameter("due", YearMonth.of(2000, 1))
                    .executeUpdate());
            outcomes.statements("from Offer");
            outcomes.see(
                    "as SQL",
                    em -> List.of(
                            em.createNativeQuery("select code, flags, due, price_cents from Offer order by id")
                                    .getResultList(),
                            em.createNativeQuery("select * from Offer where code = 'c-x2'", Offer.class)
                                    .getResultList()));
            story.fails(
                    org.hibernate.exception.ConstraintViolationException.class,
                    em -> em.find(Offer.class, new Code("o0")).code = new Code("x1"));
            story.fails(DataException.class, em -> em.find(Offer.class, new Code("o0")).code = new Code("long"));
            story.fails(DataException.class, em -> em.find(Offer.class, new Code("o0")).price = new Money(1, "EURO"));
        });
    }

    public static class JsonType extends CodeType {
        @Override
        public int getSqlType() {
            return Types.OTHER;
        }

        @Override
        public void nullSafeSet(PreparedStatement statement, @Nullable Code code, int position, WrapperOptions options)
                throws SQLException {
            if (code != null && code.text.isEmpty()) {
                options.getSession().getTenantIdentifier();
            }
            statement.setObject(position, code == null ? null : code.text.getBytes(UTF_8), Types.OTHER);
        }
    }

    public static class ArrayType extends CodeType {
        @Override
        public int getSqlType() {
            return Types.ARRAY;
        }
    }

    @Entity(name = "Document")
    static class Document {
        @Id
        long id;

        @Type(JsonType.class)
        Code body = new Code("{\"é\": 1}");
    }

    @Entity(name = "Listing")
    static class Listing {
        @Id
        long id;

        @Type(ArrayType.class)
        @Nullable
        Code codes;
    }

    @Test
    void aDriversOwnColumnHoldsTextAndWhatNeedsADatabaseFailsByName() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Scenario.kindred(store, List.of(Document.class))) {
            factory.runInTransaction(em -> em.persist(new Document()));
            assertThat(factory.unwrap(Datastore.class).list(dev.kindred.datastore.Query.kind("Document")))
                    .map(stored -> stored.get("body"))
                    .containsExactly("{\"é\": 1}");
            assertThatThrownBy(() -> factory.runInTransaction(em -> {
                        assertThat(em.find(Document.class, 0L).body).isEqualTo(new Document().body);
                        em.find(Document.class, 0L).body = new Code("");
                    }))
                    .hasStackTraceContaining("calls Session.getTenantIdentifier");
            assertThatThrownBy(() -> Scenario.kindred(store, List.of(Listing.class)))
                    .hasMessageContaining("Listing.codes cannot be stored: its UserType has the SQL type 2003");
        }
    }
}
