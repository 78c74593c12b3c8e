package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.BasicCodecs;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.function.Casts;
import jakarta.persistence.metamodel.EntityType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.hibernate.Hibernate;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.query.sqm.tree.SqmTypedNode;
import org.hibernate.type.BasicType;
import org.hibernate.type.descriptor.java.DateJavaType;
import org.hibernate.type.descriptor.java.JavaType;
import org.hibernate.type.descriptor.java.TemporalJavaType;
import org.jspecify.annotations.Nullable;

/** Converts between Java values and stored ones where no attribute says how. One serves a whole factory. */
public final class Types {
    static final ValueModel.Basic UNCHANGED = new ValueModel.Basic(BasicCodec.unchanged(Object.class), null);

    private final SessionFactoryImplementor factory;
    private final Map<Class<?>, ValueModel.Basic> byClass = new ConcurrentHashMap<>();

    public Types(SessionFactoryImplementor factory) {
        this.factory = factory;
    }

    /** The class that Hibernate gives an expression's values. */
    static Class<?> javaType(SqmTypedNode<?> node) {
        JavaType<?> type =
                node.getNodeType() != null ? node.getNodeType().getExpressibleJavaType() : node.getNodeJavaType();
        if (type instanceof DateJavaType date) {
            return TemporalJavaType.resolveJavaTypeClass(date.getPrecision());
        }
        return type == null || type.getJavaTypeClass() == null ? Object.class : type.getJavaTypeClass();
    }

    ValueModel modelOf(TypedExpr term) {
        ValueModel model = term.model();
        ValueModel known = model != null ? model : of(term.javaType());
        return known instanceof ValueModel.Basic basic
                        && basic.collation() != term.folding().collation()
                ? basic.withCollation(term.folding().collation())
                : known;
    }

    /** Its codec takes a computed value of any stored class that can be cast to the right one. */
    ValueModel.Basic of(Class<?> javaType) {
        return byClass.computeIfAbsent(javaType, this::create);
    }

    private ValueModel.Basic create(Class<?> javaType) {
        if (javaType.isEnum()) {
            Map<Object, Object> byName = new HashMap<>();
            Arrays.stream(javaType.getEnumConstants())
                    .forEach(constant -> byName.put(((Enum<?>) constant).name(), constant));
            return basic(String.class, value -> ((Enum<?>) value).name(), byName::get);
        }
        BasicType<?> type =
                javaType == Object.class ? null : factory.getTypeConfiguration().getBasicTypeForJavaType(javaType);
        if (type == null) {
            return UNCHANGED;
        }
        BasicCodec codec = BasicCodecs.of(type, factory);
        return basic(
                codec.storedType(),
                codec.toStored()::apply,
                value -> codec.toDomain().apply(fit(codec, javaType, value)));
    }

    /** A computed value in the stored form of a Java type, rounded as a column of that type would round it. */
    public static Object fit(BasicCodec codec, Class<?> javaType, Object value) {
        Object stored = Casts.to(codec.storedType(), value);
        if (javaType == Float.class && stored instanceof Double real) {
            return (double) real.floatValue();
        }
        return javaType == BigInteger.class && stored instanceof BigDecimal decimal
                ? decimal.setScale(0, RoundingMode.HALF_UP)
                : stored;
    }

    private static ValueModel.Basic basic(
            Class<?> storedType,
            Function<Object, @Nullable Object> toStored,
            Function<Object, @Nullable Object> toDomain) {
        return new ValueModel.Basic(
                new BasicCodec(
                        storedType,
                        value -> value == null ? null : toStored.apply(value),
                        value -> value == null ? null : toDomain.apply(value)),
                null);
    }

    /** An instance of an id class is stored as the reference that it gives. Only a session can turn that back. */
    ValueModel.Basic idClassOf(ClassModel type) {
        ClassBinding binding = Unit.of(factory).mapping().of(type);
        return basic(Key.class, binding::reference, reference -> new IdOf(binding, (Key) reference));
    }

    /** The model of a selected tuple, which is an array. */
    ValueModel.Basic arrayOf(List<TypedExpr> parts) {
        List<BasicCodec> codecs = new ArrayList<>();
        for (TypedExpr part : parts) {
            if (!(modelOf(part) instanceof ValueModel.Basic basic)) {
                throw Unsupported.construct("selecting a tuple with an entity or embeddable in it");
            }
            codecs.add(basic.codec());
        }
        return basic(
                List.class,
                value -> value,
                stored -> IntStream.range(0, codecs.size())
                        .mapToObj(i -> codecs.get(i).toDomain().apply(((List<?>) stored).get(i)))
                        .toArray());
    }

    /** An id that has yet to be put together. */
    public record IdOf(ClassBinding binding, Key reference) {}

    /** The model of TYPE, whose values are classes and are stored as entity names. */
    static ValueModel.Basic classOf(KindModel kind) {
        return basic(
                String.class,
                value -> {
                    Object wanted = value instanceof EntityType<?> entity
                            ? entity.getJavaType()
                            : value instanceof Class ? value : Hibernate.getClass(value);
                    return kind.classes().stream()
                            .filter(type -> type.javaType() == wanted)
                            .map(ClassModel::name)
                            .findAny()
                            .orElse("");
                },
                name -> kind.classes().stream()
                        .filter(type -> type.name().equals(name))
                        .map(ClassModel::javaType)
                        .findAny()
                        .orElse(null));
    }

    /** The stored form of a basic value: the one that {@code like} would give it, if it is of that type. */
    public @Nullable Object toStored(Object value, @Nullable TypedExpr like) {
        if (like != null && like.model() instanceof ValueModel.Basic basic && isOfType(value, like.javaType())) {
            return basic.codec().toStored().apply(value);
        }
        if (value instanceof String || value instanceof Long || (like != null && UNCHANGED.equals(like.model()))) {
            return value;
        }
        Class<?> type = value instanceof Enum<?> constant
                ? constant.getDeclaringClass()
                : value instanceof Calendar ? Calendar.class : value.getClass();
        return of(type).codec().toStored().apply(value);
    }

    private static boolean isOfType(Object value, Class<?> type) {
        if (value instanceof Date) {
            // A date column would cut the time off, where SQL compares it as it is.
            return type == value.getClass() || type == Date.class || type == java.sql.Timestamp.class;
        }
        return (type != Object.class && type.isInstance(value))
                || (type == Class.class && !(value instanceof String || value instanceof Number));
    }
}
