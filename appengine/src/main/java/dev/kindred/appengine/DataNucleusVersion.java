package dev.kindred.appengine;

import java.lang.reflect.Field;
import java.util.Map;

/** DataNucleus 3.1 takes Java 17 for older than 1.3, and then supports no collections. */
final class DataNucleusVersion {
    private DataNucleusVersion() {}

    /** Tells it that it runs on Java 7, if it is there. */
    static void correct() {
        try {
            Class<?> utilities = Class.forName(
                    "org.datanucleus.util.JavaUtils",
                    true,
                    Thread.currentThread().getContextClassLoader());
            for (Map.Entry<String, Object> value : Map.<String, Object>of(
                            "majorVersion", 1, "minorVersion", 7, "versionInitialised", true)
                    .entrySet()) {
                Field field = utilities.getDeclaredField(value.getKey());
                field.setAccessible(true);
                field.set(null, value.getValue());
            }
        } catch (ReflectiveOperationException e) {
            System.getLogger(AppEngineBridge.class.getName())
                    .log(System.Logger.Level.TRACE, "DataNucleus 3.1 is not there", e);
        }
    }
}
