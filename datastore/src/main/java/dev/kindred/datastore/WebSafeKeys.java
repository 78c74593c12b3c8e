package dev.kindred.datastore;

import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** App Engine's text form of a key: unpadded base64url of a small protocol buffer. */
final class WebSafeKeys {
    private static final int APPLICATION = 13 << 3 | 2;
    private static final int PATH = 14 << 3 | 2;
    private static final int NAMESPACE = 20 << 3 | 2;
    private static final int ELEMENT_START = 1 << 3 | 3;
    private static final int ELEMENT_END = 1 << 3 | 4;
    private static final int KIND = 2 << 3 | 2;
    private static final int ID = 3 << 3;
    private static final int NAME = 4 << 3 | 2;

    private WebSafeKeys() {}

    static String format(Key key, String applicationId) {
        if (!key.isComplete()) {
            throw new IllegalArgumentException(key + " has no id yet, so it has no web-safe form. Put it first.");
        }
        ByteWriter path = new ByteWriter();
        for (Key element : key.path()) {
            path.varint(ELEMENT_START).varint(KIND).text(element.kind());
            String name = element.name();
            if (name == null) {
                path.varint(ID).varint(element.id());
            } else {
                path.varint(NAME).text(name);
            }
            path.varint(ELEMENT_END);
        }
        ByteWriter out = new ByteWriter().varint(APPLICATION).text(applicationId);
        out.varint(PATH).sized(path.toArray());
        if (!key.namespace().isEmpty()) {
            out.varint(NAMESPACE).text(key.namespace());
        }
        return Base64.getUrlEncoder().withoutPadding().encodeToString(out.toArray());
    }

    static Key parse(String text) {
        try {
            ByteReader in = new ByteReader(Base64.getUrlDecoder().decode(text));
            expect(in, APPLICATION).text();
            ByteReader path = new ByteReader(expect(in, PATH).sized());
            Key key = element(path, null);
            while (path.hasMore()) {
                key = element(path, key);
            }
            Key placed = in.hasMore() ? key.inNamespace(expect(in, NAMESPACE).text()) : key;
            in.expectEnd();
            return placed;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The text is not a web-safe key. Pass what Key.toWebSafe() gave.", e);
        }
    }

    private static Key element(ByteReader in, @Nullable Key parent) {
        String kind = expect(expect(in, ELEMENT_START), KIND).text();
        long field = in.varint();
        if (field != ID && field != NAME) {
            throw new IllegalArgumentException("an element has no id or name");
        }
        Key key = field == ID ? Key.of(kind, in.varint()) : Key.of(kind, in.text());
        expect(in, ELEMENT_END);
        return key.withParent(parent);
    }

    private static ByteReader expect(ByteReader in, int field) {
        if (in.varint() != field) {
            throw new IllegalArgumentException("field " + (field >> 3) + " is missing");
        }
        return in;
    }
}
