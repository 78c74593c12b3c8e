package dev.kindred.mapping;

import static dev.kindred.mapping.TypeSamples.content;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.MapKeyTemporal;
import jakarta.persistence.Temporal;
import jakarta.persistence.TemporalType;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Modifier;
import java.sql.Blob;
import java.sql.Clob;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Comparator;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.annotation.AnnotationDescription;
import net.bytebuddy.description.type.TypeDescription.Generic;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.annotations.MapKeyJdbcTypeCode;
import org.hibernate.type.BasicTypeReference;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.StandardBasicTypes;
import org.hibernate.type.descriptor.java.JavaType;
import org.hibernate.type.descriptor.java.spi.CollectionJavaType;
import org.hibernate.type.descriptor.java.spi.MapEntryJavaType;
import org.hibernate.type.spi.TypeConfiguration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Every type in Hibernate's registries comes back equal from every place where a value can stand, or is refused at boot.
 * The classes are generated, so a type that Hibernate adds fails here until {@link TypeSamples} has values for it.
 */
@SuppressWarnings("deprecation") // @Temporal is still in use
class BuiltInTypesTest {
    private static final List<Type> TYPES = types();
    private static final Map<Type, Class<?>> HOLDERS = new HashMap<>();
    private static final Map<Type, Class<?>> KEYED = new HashMap<>();
    private static EntityManagerFactory factory;
    private static int generated;

    /** @param sqlType null for the Java type's default mapping */
    record Type(Class<?> javaType, Integer sqlType, Class<?> converter) {
        Object sample(boolean first) {
            Object value = TypeSamples.of(javaType, Objects.requireNonNullElse(sqlType, 0), first);
            // A column without a zone gives the moment back in the zone that it normalizes to.
            ZoneId zone = Objects.equals(sqlType, SqlTypes.TIME_UTC) ? ZoneOffset.UTC : ZoneId.systemDefault();
            if (sqlType == null
                    || !List.of(SqlTypes.TIME, SqlTypes.TIME_UTC, SqlTypes.TIMESTAMP)
                            .contains(sqlType)) {
                return value;
            }
            return value instanceof OffsetTime time
                    ? time.withOffsetSameInstant(zone.getRules().getOffset(Instant.now()))
                    : value instanceof OffsetDateTime moment
                            ? moment.atZoneSameInstant(zone).toOffsetDateTime()
                            : value instanceof ZonedDateTime zoned ? zoned.withZoneSameInstant(zone) : value;
        }

        boolean isLob() {
            return javaType == Blob.class || Clob.class.isAssignableFrom(javaType);
        }

        boolean isOldDate() {
            return javaType == Date.class || javaType == Calendar.class;
        }

        /** Hibernate has arrays of these. */
        boolean isArrayElement() {
            return sqlType == null && !isLob() && !javaType.isArray();
        }

        boolean isId() {
            return !isLob() && javaType != OffsetTime.class && !isSqlArray();
        }

        boolean isSqlArray() {
            return javaType.isArray()
                    && !List.of(byte[].class, char[].class, Byte[].class, Character[].class)
                            .contains(javaType);
        }

        /** A list cannot hold arrays, but a map can. */
        Generic elements() {
            return isSqlArray() ? generic(Map.class, String.class, javaType) : generic(List.class, javaType);
        }

        @Override
        public String toString() {
            return javaType.getSimpleName() + " as " + sqlType + (converter == null ? "" : " by " + converter);
        }
    }

    private static List<Type> types() {
        List<JavaType<?>> descriptors = new ArrayList<>();
        new TypeConfiguration().getJavaTypeRegistry().forEachDescriptor(descriptors::add);
        Stream<Type> defaults = descriptors.stream()
                .filter(descriptor ->
                        !(descriptor instanceof CollectionJavaType || descriptor instanceof MapEntryJavaType))
                .map(descriptor -> new Type(descriptor.getJavaTypeClass(), null, null));
        Stream<Type> named = Stream.of(StandardBasicTypes.class.getFields())
                .filter(field -> field.getType() == BasicTypeReference.class)
                .map(field -> (BasicTypeReference<?>) get(null, StandardBasicTypes.class, field.getName()))
                .map(type -> new Type(
                        type.getJavaType(),
                        type.getSqlTypeCode(),
                        type.getConverter() == null ? null : type.getConverter().getClass()));
        return Stream.concat(defaults, named)
                .distinct()
                .sorted(Comparator.comparing(Type::toString))
                .toList();
    }

    static Stream<Type> refused() {
        return TYPES.stream().filter(type -> type.javaType == Object.class);
    }

    static Stream<Type> stored() {
        List<Type> refused = refused().toList();
        return TYPES.stream().filter(type -> !refused.contains(type));
    }

    static Stream<Type> ids() {
        return stored().filter(Type::isId);
    }

    @BeforeAll
    static void open() {
        stored().forEach(type -> HOLDERS.put(type, holder(type)));
        ids().forEach(type -> KEYED.put(type, keyed(type)));
        factory = open(Stream.concat(HOLDERS.values().stream(), KEYED.values().stream()));
    }

    private static EntityManagerFactory open(Stream<Class<?>> classes) {
        return Kindred.open(
                "kindred:mem:" + UUID.randomUUID(),
                Map.of("hibernate.type.wrapper_array_handling", "allow"),
                classes.toArray(Class<?>[]::new));
    }

    @AfterAll
    static void close() {
        factory.close();
    }

    @Test
    void theRegistriesAreRead() {
        assertThat(TYPES).hasSizeGreaterThan(100);
    }

    @ParameterizedTest
    @MethodSource("refused")
    void isRefusedAtBoot(Type type) {
        Class<?> entity = load(field(
                entity().defineField("id", long.class, Modifier.PUBLIC).annotateField(mark(Id.class)), "value", type));
        assertThatThrownBy(() -> open(Stream.of(entity))).hasMessageContaining("cannot be stored");
    }

    @ParameterizedTest
    @MethodSource("stored")
    void comesBackEqual(Type type) {
        Class<?> holder = HOLDERS.get(type);
        step(em -> em.persist(filled(type, 1, true)));
        step(em -> em.persist(filled(type, 2, false)));
        step(em -> em.persist(set(create(holder), "id", 3L)));
        step(em -> assertHolds(em.find(holder, 1L), type, true));
        step(em -> assertHolds(em.find(holder, 2L), type, false));
        step(em -> assertThat(get(em.find(holder, 3L), "value")).isNull());

        String name = holder.getSimpleName();
        step(em -> {
            Object[] row = em.createQuery(
                            "select h.value, h.box.value, e, key(m) from " + name
                                    + " h join h.elements e join h.byKey m where h.id = 1",
                            Object[].class)
                    .getSingleResult();
            assertThat(Stream.of(row).map(TypeSamples::content)).containsOnly(content(type.sample(true)));
            for (String path : List.of("h.value", "h.box.value")) {
                assertThat(em.createQuery("select h.id from " + name + " h where " + path + " = :it", Long.class)
                                .setParameter("it", type.sample(false))
                                .getResultList())
                        .containsExactly(2L);
            }
            if (type.isArrayElement()) {
                Object found = em.createQuery("select h.array from " + name + " h where h.list = :it", Object.class)
                        .setParameter("it", values(type, true).get("list"))
                        .getSingleResult();
                assertThat(content(found)).isEqualTo(content(values(type, true).get("array")));
            }
        });

        step(em -> em.merge(filled(type, 1, false)));
        step(em -> {
            Object found = em.find(holder, 1L);
            assertHolds(found, type, false);
            em.createQuery("update " + name + " set value = :it where id = 1")
                    .setParameter("it", type.sample(true))
                    .executeUpdate();
            em.refresh(found);
            assertThat(content(get(found, "value"))).isEqualTo(content(type.sample(true)));
        });
    }

    @ParameterizedTest
    @MethodSource("ids")
    void isAnId(Type type) {
        Class<?> keyed = KEYED.get(type);
        for (boolean first : List.of(true, false)) {
            step(em -> em.persist(set(create(keyed), "id", type.sample(first))));
            step(em -> assertThat(em.find(keyed, type.sample(first))).isNotNull());
        }
        step(em -> assertThat(em.createQuery("from " + keyed.getSimpleName(), keyed)
                        .getResultStream()
                        .map(found -> content(get(found, "id"))))
                .containsExactlyInAnyOrder(content(type.sample(true)), content(type.sample(false))));
    }

    private static void step(Consumer<EntityManager> work) {
        factory.runInTransaction(work);
    }

    private static Map<String, Object> values(Type type, boolean first) {
        Map<String, Object> values = new HashMap<>(Map.of(
                "value",
                type.sample(first),
                "elements",
                type.isSqlArray()
                        ? new HashMap<>(Map.of("key", type.sample(first)))
                        : new ArrayList<>(List.of(type.sample(first))),
                "byKey",
                new HashMap<>(Map.of(type.sample(first), "entry"))));
        if (type.isArrayElement()) {
            Object[] array = (Object[]) java.lang.reflect.Array.newInstance(type.javaType, first ? 3 : 0);
            if (first) {
                array[0] = type.sample(true);
                array[2] = type.sample(false);
            }
            values.put("array", array);
            values.put(
                    "list",
                    new ArrayList<>(Stream.of(array).filter(Objects::nonNull).toList()));
        }
        return values;
    }

    private static Object filled(Type type, long id, boolean first) {
        Object holder = set(create(HOLDERS.get(type)), "id", id);
        values(type, first).forEach((field, value) -> set(holder, field, value));
        Class<?> box = field(holder.getClass(), "box").getType();
        return set(holder, "box", set(create(box), "value", type.sample(first)));
    }

    private static void assertHolds(Object holder, Type type, boolean first) {
        values(type, first).forEach((field, value) -> {
            assertThat(content(get(holder, field))).as(field).isEqualTo(content(value));
        });
        assertThat(content(get(get(holder, "box"), "value"))).isEqualTo(content(type.sample(first)));
    }

    private static Class<?> holder(Type type) {
        Class<?> box = load(field(named().annotateType(mark(Embeddable.class)), "value", type, "boxed"));
        DynamicType.Builder<?> holder = field(entity(), "value", type)
                .defineField("id", long.class, Modifier.PUBLIC)
                .annotateField(mark(Id.class))
                .defineField("box", box, Modifier.PUBLIC)
                .defineField("elements", type.elements(), Modifier.PUBLIC)
                .annotateField(mark(ElementCollection.class))
                .annotateField(mapping(type))
                .defineField("byKey", generic(Map.class, type.javaType, String.class), Modifier.PUBLIC)
                .annotateField(mark(ElementCollection.class))
                .annotateField(keyMapping(type));
        if (type.isArrayElement()) {
            holder = holder.defineField("array", type.javaType.arrayType(), Modifier.PUBLIC)
                    .annotateField(with(JdbcTypeCode.class)
                            .define("value", SqlTypes.ARRAY)
                            .build())
                    .defineField("list", generic(List.class, type.javaType), Modifier.PUBLIC);
        }
        return load(holder);
    }

    private static Class<?> keyed(Type type) {
        return load(entity().defineField("id", type.javaType, Modifier.PUBLIC)
                .annotateField(mark(Id.class))
                .annotateField(mapping(new Type(type.javaType, type.sqlType, null))));
    }

    private static DynamicType.Builder<?> field(DynamicType.Builder<?> holder, String name, Type type) {
        return field(holder, name, type, name);
    }

    private static DynamicType.Builder<?> field(DynamicType.Builder<?> holder, String name, Type type, String column) {
        return holder.defineField(name, type.javaType, Modifier.PUBLIC)
                .annotateField(mapping(type))
                .annotateField(with(Column.class).define("name", column).build());
    }

    private static List<AnnotationDescription> mapping(Type type) {
        if (type.converter != null) {
            return List.of(
                    with(Convert.class).define("converter", type.converter).build());
        }
        if (type.sqlType != null && type.isOldDate()) {
            return List.of(with(Temporal.class).define("value", temporal(type)).build());
        }
        return type.sqlType == null
                ? List.of()
                : List.of(with(JdbcTypeCode.class)
                        .define("value", type.sqlType.intValue())
                        .build());
    }

    private static List<AnnotationDescription> keyMapping(Type type) {
        if (type.converter != null) {
            return List.of(with(Convert.class)
                    .define("converter", type.converter)
                    .define("attributeName", "key")
                    .build());
        }
        if (type.sqlType != null && type.isOldDate()) {
            return List.of(
                    with(MapKeyTemporal.class).define("value", temporal(type)).build());
        }
        return type.sqlType == null
                ? List.of()
                : List.of(with(MapKeyJdbcTypeCode.class)
                        .define("value", type.sqlType.intValue())
                        .build());
    }

    private static TemporalType temporal(Type type) {
        return type.sqlType == SqlTypes.DATE
                ? TemporalType.DATE
                : type.sqlType == SqlTypes.TIME ? TemporalType.TIME : TemporalType.TIMESTAMP;
    }

    private static Generic generic(Class<?> raw, Class<?>... arguments) {
        return Generic.Builder.parameterizedType(raw, arguments).build();
    }

    private static AnnotationDescription.Builder with(Class<? extends Annotation> type) {
        return AnnotationDescription.Builder.ofType(type);
    }

    private static AnnotationDescription mark(Class<? extends Annotation> type) {
        return with(type).build();
    }

    private static DynamicType.Builder<?> named() {
        return new ByteBuddy().subclass(Object.class).name("dev.kindred.mapping.Generated" + generated++);
    }

    private static DynamicType.Builder<?> entity() {
        return named().annotateType(mark(Entity.class));
    }

    private static Class<?> load(DynamicType.Builder<?> type) {
        return type.make()
                .load(
                        BuiltInTypesTest.class.getClassLoader(),
                        ClassLoadingStrategy.UsingLookup.of(MethodHandles.lookup()))
                .getLoaded();
    }

    private static Object create(Class<?> type) {
        return ReflectionSupport.newInstance(type);
    }

    private static java.lang.reflect.Field field(Class<?> type, String name) {
        return Stream.of(type.getFields())
                .filter(field -> field.getName().equals(name))
                .findAny()
                .orElseThrow();
    }

    private static Object get(Object holder, String name) {
        return get(holder, holder.getClass(), name);
    }

    private static Object get(Object holder, Class<?> type, String name) {
        try {
            return field(type, name).get(holder);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    private static Object set(Object holder, String name, Object value) {
        try {
            field(holder.getClass(), name).set(holder, value);
            return holder;
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }
}
