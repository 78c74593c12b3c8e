package dev.kindred.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Lob;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.hibernate.annotations.JavaType;
import org.hibernate.annotations.JavaTypeRegistration;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.java.AbstractClassJavaType;
import org.hibernate.type.descriptor.java.LongJavaType;
import org.hibernate.type.descriptor.java.StringJavaType;
import org.hibernate.type.descriptor.jdbc.JdbcType;
import org.hibernate.type.descriptor.jdbc.JdbcTypeIndicators;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A value with an application's own JavaType is stored as its column would hold it. */
@SuppressWarnings("JavaUtilDate")
class CustomTypesTest {
    record Sku(String code) {}

    record Cents(long amount) {}

    /** It has only what JDBC needs. */
    public static class SkuType extends AbstractClassJavaType<Sku> {
        public SkuType() {
            super(Sku.class);
        }

        @Override
        public JdbcType getRecommendedJdbcType(JdbcTypeIndicators context) {
            return context.getJdbcType(context.isLob() ? SqlTypes.CLOB : SqlTypes.VARCHAR);
        }

        @Override
        public <X> X unwrap(Sku sku, Class<X> type, WrapperOptions options) {
            return sku == null ? null : StringJavaType.INSTANCE.unwrap(sku.code, type, options);
        }

        @Override
        public <X> Sku wrap(X value, WrapperOptions options) {
            return value == null || value instanceof Sku
                    ? (Sku) value
                    : new Sku(StringJavaType.INSTANCE.wrap(value, options));
        }
    }

    /** Its fromString does not undo the record's toString. */
    public static class ParsingSkuType extends SkuType {
        @Override
        public Sku fromString(CharSequence text) {
            return new Sku(text.toString());
        }
    }

    public static class PrefixedSkuType extends SkuType {
        @Override
        public String toString(Sku sku) {
            return "sku:" + sku.code;
        }

        @Override
        public Sku fromString(CharSequence text) {
            return new Sku(text.toString().substring("sku:".length()));
        }
    }

    public static class CentsType extends AbstractClassJavaType<Cents> {
        public CentsType() {
            super(Cents.class);
        }

        @Override
        public JdbcType getRecommendedJdbcType(JdbcTypeIndicators context) {
            return context.getJdbcType(SqlTypes.BIGINT);
        }

        @Override
        public <X> X unwrap(Cents cents, Class<X> type, WrapperOptions options) {
            return cents == null ? null : LongJavaType.INSTANCE.unwrap(cents.amount, type, options);
        }

        @Override
        public <X> Cents wrap(X value, WrapperOptions options) {
            return value == null || value instanceof Cents
                    ? (Cents) value
                    : new Cents(LongJavaType.INSTANCE.wrap(value, options));
        }

        @Override
        public String toString(Cents cents) {
            return cents.amount + "c";
        }

        @Override
        public Cents fromString(CharSequence text) {
            return new Cents(Long.parseLong(text.toString().replace("c", "")));
        }
    }

    public static class EpochType extends AbstractClassJavaType<Date> {
        public EpochType() {
            super(Date.class);
        }

        @Override
        public JdbcType getRecommendedJdbcType(JdbcTypeIndicators context) {
            return context.getJdbcType(SqlTypes.BIGINT);
        }

        @Override
        public <X> X unwrap(Date date, Class<X> type, WrapperOptions options) {
            return date == null ? null : type.cast(date.getTime());
        }

        @Override
        public <X> Date wrap(X value, WrapperOptions options) {
            return value == null || value instanceof Date ? (Date) value : new Date((Long) value);
        }
    }

    @Entity(name = "Product")
    @JavaTypeRegistration(javaType = Sku.class, descriptorClass = SkuType.class)
    @JavaTypeRegistration(javaType = Cents.class, descriptorClass = CentsType.class)
    static class Product {
        @Id
        Sku id;

        @JavaType(ParsingSkuType.class)
        Sku parsed;

        @JavaType(PrefixedSkuType.class)
        Sku prefixed;

        @Lob
        Sku large;

        Cents price;

        @JdbcTypeCode(SqlTypes.NUMERIC)
        Cents decimal;

        Cents[] history;

        @JavaType(EpochType.class)
        Date epoch;

        @ElementCollection
        List<Sku> others = new ArrayList<>();

        @ElementCollection
        Map<Sku, Cents> prices = new HashMap<>();

        Product() {}

        Product(String code, long cents) {
            id = new Sku(code);
            parsed = id;
            prefixed = id;
            large = id;
            price = new Cents(cents);
            decimal = price;
            history = new Cents[] {price, null};
            epoch = new Date(cents);
            others.add(id);
            prices.put(id, price);
        }

        Object[] values() {
            return new Object[] {id, parsed, prefixed, large, price, decimal, history, epoch.getTime(), others, prices};
        }
    }

    @Test
    void behavesAsInADatabase() {
        Scenario.agree(Backend.MEMORY, List.of(Product.class), story -> {
            story.step(em -> List.of(new Product("b", 9), new Product("a", 10)).forEach(em::persist));
            story.step(em -> story.see(em.find(Product.class, new Sku("a")).values()));
            story.step(em -> em.merge(new Product("a", 100)));
            story.step(em -> {
                em.createQuery("from Product order by price", Product.class)
                        .getResultList()
                        .forEach(product -> story.see(product.values()));
                story.see(em.createQuery(
                                "select price from Product where price > :least and parsed = :sku and prefixed = :same",
                                Cents.class)
                        .setParameter("least", new Cents(20))
                        .setParameter("sku", new Sku("a"))
                        .setParameter("same", new Sku("a"))
                        .getResultList());
            });
        });
    }

    @Test
    void textThatToStringWroteLoads() {
        try (EntityManagerFactory factory = Kindred.open("kindred:mem:" + UUID.randomUUID(), Product.class)) {
            Datastore store = factory.unwrap(Datastore.class);
            Key key = Key.of("Product", "a");
            store.put(dev.kindred.datastore.Entity.builder(key)
                    .set("prefixed", "sku:p")
                    .set("price", "7c")
                    .set("history", List.of("5c", "6c"))
                    .build());
            factory.runInTransaction(em -> {
                Product product = em.find(Product.class, new Sku("a"));
                assertThat(List.of(product.prefixed, product.price, product.history[1]))
                        .containsExactly(new Sku("p"), new Cents(7), new Cents(6));
                product.prefixed = new Sku("q");
                product.parsed = new Sku("r");
                product.price = new Cents(8);
            });
            assertThat(store.get(key).orElseThrow().properties())
                    .containsEntry("prefixed", "sku:q")
                    .containsEntry("parsed", "r")
                    .containsEntry("price", 8L);
        }
    }

    @Entity(name = "Coin")
    static class CoinByText {
        @Id
        String id = "7c";
    }

    @Entity(name = "Coin")
    static class Coin {
        @Id
        @JavaType(CentsType.class)
        Cents id;
    }

    @Test
    void keysThatToStringWroteAreMoved(@TempDir Path folder) {
        String url = "kindred:file:" + folder;
        try (EntityManagerFactory before = Kindred.open(url, CoinByText.class)) {
            before.runInTransaction(em -> em.persist(new CoinByText()));
        }
        Kindred.moveData(url, Coin.class);
        try (EntityManagerFactory after = Kindred.open(url, Coin.class)) {
            after.runInTransaction(
                    em -> assertThat(em.find(Coin.class, new Cents(7))).isNotNull());
        }
    }

    @Entity(name = "Opaque")
    static class Opaque {
        @Id
        long id;

        @JavaType(SkuType.class)
        @JdbcTypeCode(SqlTypes.JAVA_OBJECT)
        Sku sku;
    }

    @Test
    void oneWithoutAPlainColumnIsRefused() {
        assertThatThrownBy(() -> Kindred.open("kindred:mem:" + UUID.randomUUID(), Opaque.class))
                .hasMessageContaining("Opaque.sku cannot be stored: its JavaType is mapped to");
    }
}
