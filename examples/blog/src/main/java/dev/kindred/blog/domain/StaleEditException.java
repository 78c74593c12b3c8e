package dev.kindred.blog.domain;

/** The entry has changed since the version that an edit began from. */
public final class StaleEditException extends RuntimeException {
    private static final long serialVersionUID = 1;

    StaleEditException(long id) {
        super("Entry " + id + " was changed by someone else.");
    }
}
