package dev.kindred.cli.internal.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.KeyText;
import java.net.URLEncoder;
import java.util.StringJoiner;

/** The addresses of pages. */
public final class Links {
    private Links() {}

    /** A path with names and values in turn; empty values are left out. */
    public static String to(String path, String... parameters) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (int i = 0; i < parameters.length; i += 2) {
            if (!parameters[i + 1].isEmpty()) {
                query.add(parameters[i] + "=" + URLEncoder.encode(parameters[i + 1], UTF_8));
            }
        }
        return path + query;
    }

    public static String to(String path, Key key) {
        return to(path, "key", KeyText.format(key));
    }

    public static String descendants(Key key) {
        return to(
                "/query",
                "ns",
                key.namespace(),
                "gql",
                "SELECT * WHERE ANCESTOR IS KEY('"
                        + KeyText.format(key.inNamespace("")).replace("'", "''") + "')");
    }
}
