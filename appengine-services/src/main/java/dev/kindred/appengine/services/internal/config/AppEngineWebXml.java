package dev.kindred.appengine.services.internal.config;

import com.google.appengine.api.utils.SystemProperty;
import java.net.URL;
import java.util.LinkedHashMap;
import java.util.Map;

/** The part of appengine-web.xml that an application's own code sees. The rest is about Google's servers. */
public final class AppEngineWebXml {
    private static final System.Logger LOG = System.getLogger(AppEngineWebXml.class.getName());

    /** Logging is the container's. Its path is relative to a directory that only App Engine starts in. */
    private static final String LOGGING = "java.util.logging.config.file";

    private AppEngineWebXml() {}

    /** Sets the system properties that the command line has not set, and names missing environment variables. */
    public static void apply(ServiceSettings settings) {
        URL file = settings.inWebInf("appengine-web.xml");
        if (file == null) {
            return;
        }
        XmlElement root = XmlElement.read(file);
        if (settings.text("kindred.application_id") == null) {
            root.named("application")
                    .map(id -> id.text().toString().strip())
                    .filter(id -> !id.isEmpty())
                    .forEach(id -> System.getProperties().putIfAbsent(SystemProperty.applicationId.key(), id));
        }
        pairs(root, "system-properties", "property").forEach((name, value) -> {
            if (!name.equals(LOGGING)) {
                System.getProperties().putIfAbsent(name, value);
            }
        });
        for (String name : pairs(root, "env-variables", "env-var").keySet()) {
            if (System.getenv(name) == null) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "appengine-web.xml sets the environment variable " + name
                                + ", which a running Java process cannot do. Set it where the server starts.");
            }
        }
    }

    private static Map<String, String> pairs(XmlElement root, String group, String item) {
        Map<String, String> pairs = new LinkedHashMap<>();
        root.named(group)
                .flatMap(parent -> parent.named(item))
                .map(XmlElement::attributes)
                .forEach(pair -> pairs.put(pair.getOrDefault("name", ""), pair.getOrDefault("value", "")));
        pairs.remove("");
        return pairs;
    }
}
