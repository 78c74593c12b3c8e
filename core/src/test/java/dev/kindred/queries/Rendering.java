package dev.kindred.queries;

import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceUnitUtil;
import jakarta.persistence.TupleElement;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.hibernate.Hibernate;

/** Results as text that two providers agree on if the results have the same values and classes. */
final class Rendering {
    /** Floating-point results may differ in their last digits. */
    private static final MathContext DIGITS = new MathContext(6);

    private final PersistenceUnitUtil unit;
    private final int depth;

    /** @param depth how many levels of loaded relations to show */
    Rendering(EntityManagerFactory factory, int depth) {
        this.unit = factory.getPersistenceUnitUtil();
        this.depth = depth;
    }

    List<String> all(List<?> results, boolean ordered) {
        Stream<String> texts = results.stream().map(result -> of(result, depth));
        return (ordered ? texts : texts.sorted()).toList();
    }

    @SuppressWarnings("JavaUtilDate") // old models have Dates
    private String of(Object value, int levels) {
        if (value == null) {
            return "null";
        }
        if (value instanceof Object[] items) {
            return of(Arrays.asList(items), levels);
        }
        if (value instanceof jakarta.persistence.Tuple tuple) {
            return tuple.getElements().stream().map(TupleElement::getAlias).toList() + of(tuple.toArray(), levels);
        }
        if (value instanceof Map<?, ?> map) {
            return of(map.entrySet(), levels);
        }
        if (value instanceof Collection<?> items) {
            Stream<String> texts = items.stream().map(item -> of(item, levels));
            boolean unordered = value instanceof Set || value instanceof org.hibernate.collection.spi.PersistentBag;
            return (unordered ? texts.sorted() : texts).toList().toString();
        }
        if (value instanceof Map.Entry<?, ?> entry) {
            return of(entry.getKey(), levels) + "=" + of(entry.getValue(), levels);
        }
        if (value instanceof Press.Byline byline) {
            return of(List.of(byline.author(), byline.posts()), levels);
        }
        if (value instanceof byte[] bytes) {
            return Arrays.toString(bytes);
        }
        if (value instanceof Calendar calendar) {
            return "Calendar:" + calendar.getTimeInMillis();
        }
        Class<?> type = Hibernate.getClass(value);
        if (Providers.CLASSES.contains(type)) {
            return type.getSimpleName() + "#" + unit.getIdentifier(value)
                    + (levels == 0 ? "" : loaded(value, type, levels - 1));
        }
        Object shown = value instanceof Double || value instanceof Float || value instanceof BigDecimal
                ? (value.toString().equals("NaN")
                        ? value
                        : new BigDecimal(value.toString())
                                .round(DIGITS)
                                .stripTrailingZeros()
                                .toPlainString())
                : value instanceof Date date ? (Object) date.getTime() : value;
        return type.getSimpleName() + ":" + shown;
    }

    private String loaded(Object entity, Class<?> type, int levels) {
        Map<String, String> relations = new TreeMap<>();
        for (Field field : type.getDeclaredFields()) {
            try {
                Object value = field.get(Hibernate.unproxy(entity));
                boolean isRelation = value instanceof Collection
                        || value instanceof Map
                        || Providers.CLASSES.contains(field.getType());
                if (isRelation && Hibernate.isInitialized(value)) {
                    relations.put(field.getName(), of(value, levels));
                }
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }
        return relations.toString();
    }
}
