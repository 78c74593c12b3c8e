package dev.kindred.appengine.internal;

import java.util.regex.Pattern;

/** App Engine takes these headers from outside requests, so that applications can trust them. */
public final class ReservedHeaders {
    private static final Pattern NAMES = Pattern.compile("(?is)X-(AppEngine|Google)-.*");

    private ReservedHeaders() {}

    public static boolean outsidersMaySend(String header) {
        return !NAMES.matcher(header).matches();
    }
}
