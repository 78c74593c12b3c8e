package dev.kindred.datastore;

import org.jspecify.annotations.Nullable;

/**
 * A single value with one of App Engine's meanings, such as "this string is a link". It filters and sorts as the plain
 * value does.
 *
 * @param meaning App Engine's number for the meaning, or 0 for none
 * @param indexed false leaves this value out of its property's index, even where the others in its list are in it
 */
public record Tagged(int meaning, @Nullable Object value, boolean indexed) {
    public Tagged {
        value = Values.single(value);
        if (meaning < 0 || value instanceof Tagged) {
            throw new IllegalArgumentException("A tagged value has one meaning, which is not negative.");
        }
    }
}
