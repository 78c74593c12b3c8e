package dev.kindred.appengine.services.internal.config;

import static java.util.Objects.requireNonNullElse;

import dev.kindred.appengine.internal.Services;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bridge's settings and the application's files, as the services read them. */
public final class ServiceSettings {
    private final Map<?, ?> given;
    private final Services.Resources resources;

    public ServiceSettings(Map<?, ?> given, Services.Resources resources) {
        this.given = given;
        this.resources = resources;
    }

    /** Null if the setting is missing or blank. */
    public @Nullable String text(String name) {
        String text = Objects.toString(given.get(name), "").strip();
        return text.isEmpty() ? null : text;
    }

    /** The items between commas or white space. */
    public List<String> list(String name) {
        return Stream.of(requireNonNullElse(text(name), "").split("[,\\s]+"))
                .filter(item -> !item.isEmpty())
                .toList();
    }

    public int positive(String name, int fallback) {
        String text = requireNonNullElse(text(name), Integer.toString(fallback));
        if (!text.matches("[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException(name + " must be a number from 1 to 999999999, not '" + text + "'.");
        }
        return Integer.parseInt(text);
    }

    /** The file that a setting names, or else {@code STEM.yaml} or {@code STEM.xml} in {@code WEB-INF}. */
    public @Nullable URL file(String setting, String stem) {
        String named = text(setting);
        if (named == null) {
            URL yaml = inWebInf(stem + ".yaml");
            return yaml != null ? yaml : inWebInf(stem + ".xml");
        }
        try {
            return Path.of(named).toUri().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Nullable
    URL inWebInf(String name) {
        try {
            return resources.find("/WEB-INF/" + name);
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
