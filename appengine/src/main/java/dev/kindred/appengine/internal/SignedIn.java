package dev.kindred.appengine.internal;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The user of a request, kept among the attributes of its environment. */
public record SignedIn(String email, boolean admin) {
    /** App Engine's for nearly all users. A stored {@code User} equals the current one only if they agree on it. */
    public static final String AUTH_DOMAIN = "gmail.com";

    private static final String USER_ID = "com.google.appengine.api.users.UserService.user_id_key";

    public static @Nullable SignedIn in(Map<String, Object> attributes) {
        return (SignedIn) attributes.get(SignedIn.class.getName());
    }

    public void enter(Map<String, Object> attributes, String userId) {
        attributes.put(SignedIn.class.getName(), this);
        attributes.put(USER_ID, userId);
    }

    public static void leave(Map<String, Object> attributes) {
        attributes.remove(SignedIn.class.getName());
        attributes.remove(USER_ID);
    }
}
