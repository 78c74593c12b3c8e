package dev.kindred.appengine.differential;

import static java.util.stream.Collectors.joining;

import com.google.appengine.api.datastore.EmbeddedEntity;
import com.google.appengine.api.datastore.Entity;
import com.google.appengine.api.datastore.PropertyContainer;
import com.google.appengine.api.datastore.RawValue;
import java.util.Collection;
import java.util.HexFormat;
import java.util.TreeSet;
import java.util.concurrent.Callable;

/** Results and failures as text that shows every difference in type, order and indexing. */
final class Outcomes {
    private Outcomes() {}

    static String of(Callable<?> call) {
        try {
            return describe(call.call());
        } catch (Exception e) {

            return "throws " + e.getClass().getSimpleName();
        }
    }

    static String describe(Object value) {
        if (value instanceof PropertyContainer container) {
            Object key = container instanceof Entity entity ? entity.getKey() : ((EmbeddedEntity) container).getKey();
            return key
                    + new TreeSet<>(container.getProperties().keySet())
                            .stream()
                                    .map(name -> name
                                            + (container.isUnindexedProperty(name) ? "~" : "=")
                                            + describe(container.getProperty(name)))
                                    .collect(joining(", ", "{", "}"));
        } else if (value instanceof Collection<?> elements) {
            return elements.stream().map(Outcomes::describe).collect(joining(", ", "[", "]"));
        } else if (value instanceof RawValue raw) {
            return "raw " + describe(raw.getValue());
        } else if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        // Several of Google's value classes say nothing of their content in toString.
        return value == null
                ? "null"
                : value.getClass().getSimpleName() + ":" + value.toString().replaceAll("@\\p{XDigit}+$|x{100}", "")
                        + "#" + value.hashCode();
    }
}
