package dev.kindred.appengine;

import com.google.appengine.api.utils.SystemProperty;
import java.util.ArrayList;
import java.util.List;

/** What {@link SystemProperty} says while a bridge is installed. A value that was set before stays. */
final class RuntimeProperties {
    private final List<SystemProperty> set = new ArrayList<>();

    RuntimeProperties(String applicationId) {
        // Applications take anything else for the development server, and may then relax their security.
        offer(SystemProperty.environment, SystemProperty.Environment.Value.Production.value());
        // Only keys have the partition, as in "s~my-app".
        offer(SystemProperty.applicationId, applicationId.substring(applicationId.indexOf('~') + 1));
        offer(SystemProperty.applicationVersion, ThreadEnvironments.VERSION);
        offer(SystemProperty.version, "Kindred");
    }

    private void offer(SystemProperty property, String value) {
        if (property.get() == null) {
            property.set(value);
            set.add(property);
        }
    }

    void clear() {
        set.forEach(property -> System.clearProperty(property.key()));
        set.clear();
    }
}
