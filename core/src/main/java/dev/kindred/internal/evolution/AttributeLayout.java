package dev.kindred.internal.evolution;

import static java.util.stream.Collectors.joining;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ValueModel;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How one attribute is stored. Its text is the catalog's note on the attribute. */
record AttributeLayout(Storage storage, List<String> details) {
    /** Stands before the text for a value that follows from others, and so has to be filled in when it is new. */
    static final String DERIVED = "=";

    enum Storage {
        VALUE,
        /** An enum that is stored by position; the details are its constants. */
        ORDINALS,
        /** A relation that is kept in a property. */
        PROPERTY,
        PARENT,
        /** The details are an empty path, and any property that holds the position or map key. */
        CHILDREN,
        /** The details are the targets' property, and any property that holds the position or map key. */
        REFERRERS;

        boolean isRelation() {
            return compareTo(PROPERTY) >= 0;
        }
    }

    static AttributeLayout parse(String text) {
        List<String> words = List.of(text.replace(DERIVED, "").split(",", -1));
        return new AttributeLayout(Storage.valueOf(words.get(0)), words.subList(1, words.size()));
    }

    static AttributeLayout of(Attribute attribute) {
        Link link = attribute.link();
        if (attribute.target() == null) {
            List<String> constants = attribute.value() instanceof ValueModel.Basic basic
                    ? basic.codec().ordinals()
                    : List.of();
            return new AttributeLayout(constants.isEmpty() ? Storage.VALUE : Storage.ORDINALS, constants);
        }
        Plural plural = attribute.plural();
        String keyProperty = plural == null ? "" : Objects.requireNonNullElse(plural.keyProperty(), "");
        if (link instanceof Link.Referrers referrers) {
            return new AttributeLayout(Storage.REFERRERS, List.of(referrers.path(), keyProperty));
        }
        return link instanceof Link.Children
                ? new AttributeLayout(Storage.CHILDREN, List.of("", keyProperty))
                : new AttributeLayout(link instanceof Link.Parent ? Storage.PARENT : Storage.PROPERTY, List.of());
    }

    /** Whether a relation is kept in another place. */
    boolean isRelinkedAs(AttributeLayout now) {
        return storage != now.storage && storage.isRelation() && now.storage.isRelation();
    }

    /** False for an enum of which some constant has another position. */
    boolean keepsPositionsIn(AttributeLayout now) {
        return storage != Storage.ORDINALS
                || now.storage != Storage.ORDINALS
                || IntStream.range(0, details.size())
                        .allMatch(from -> !now.details.contains(details.get(from))
                                || now.details.indexOf(details.get(from)) == from);
    }

    /** Where a relation is kept, in words. */
    String place() {
        return switch (storage) {
            case PARENT -> "in its own key";
            case CHILDREN -> "in its targets' keys";
            case REFERRERS -> "in a property of its targets";
            default -> "in a property of its own";
        };
    }

    @Override
    public String toString() {
        return Stream.concat(Stream.of(storage.name()), details.stream()).collect(joining(","));
    }
}
