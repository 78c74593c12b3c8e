package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.Bytes;
import dev.kindred.internal.model.BasicCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.SQLException;
import org.hibernate.Hibernate;
import org.hibernate.HibernateException;
import org.jspecify.annotations.Nullable;

/** Stores a {@link Blob} or {@link Clob} as its whole content, and loads it as one that can be read at any time. */
final class Lobs {
    static final BasicCodec BLOB = BasicCodec.of(
            Bytes.class, blob -> Bytes.copyOf(bytes((Blob) blob)), bytes -> lob(Blob.class, bytes.toArray()));
    static final BasicCodec CLOB =
            BasicCodec.of(String.class, clob -> text((Clob) clob), text -> lob(Clob.class, text));
    static final BasicCodec NCLOB =
            BasicCodec.of(String.class, clob -> text((Clob) clob), text -> lob(NClob.class, text));

    private Lobs() {}

    /** As in JDBC, a stream gives as much as the LOB's length says, or all that it has if that is negative. */
    private static byte[] bytes(Blob blob) {
        try {
            long length = blob.length();
            InputStream stream = blob.getBinaryStream();
            return length < 0 ? stream.readAllBytes() : stream.readNBytes(Math.toIntExact(length));
        } catch (SQLException | IOException | ArithmeticException e) {
            throw unreadable(e);
        }
    }

    private static String text(Clob clob) {
        try {
            long length = clob.length() < 0 ? Long.MAX_VALUE : clob.length();
            Reader reader = clob.getCharacterStream();
            StringBuilder text = new StringBuilder();
            char[] buffer = new char[8192];
            for (int read = 0; read >= 0 && text.length() < length; ) {
                read = reader.read(buffer, 0, (int) Math.min(buffer.length, length - text.length()));
                text.append(buffer, 0, Math.max(read, 0));
            }
            return text.toString();
        } catch (SQLException | IOException e) {
            throw unreadable(e);
        }
    }

    private static HibernateException unreadable(Exception cause) {
        return new HibernateException(
                "A LOB cannot be read for saving: %s. One that is made from a stream can be read once; make it from bytes or a String."
                        .formatted(cause.getMessage()),
                cause);
    }

    private static Object lob(Class<?> type, Serializable content) {
        return Proxy.newProxyInstance(Lobs.class.getClassLoader(), new Class<?>[] {type}, new Loaded(content));
    }

    /** A LOB of Hibernate's shares one stream among its readers, which any of them may close, so each call gets its own. */
    private record Loaded(Serializable content) implements InvocationHandler, Serializable {
        @Override
        @SuppressWarnings("ReferenceEquality") // as for any LOB
        public @Nullable Object invoke(Object lob, Method method, Object[] arguments) throws Throwable {
            try {
                return switch (method.getName()) {
                    case "equals" -> lob == arguments[0];
                    case "hashCode" -> System.identityHashCode(lob);
                    case "position" -> position(arguments[0], (Long) arguments[1]);
                    default ->
                        method.invoke(
                                content instanceof byte[] bytes
                                        ? Hibernate.getLobHelper().createBlob(bytes)
                                        : Hibernate.getLobHelper().createNClob((String) content),
                                arguments);
                };
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        }

        private long position(Object pattern, long start) {
            int found = characters(content).indexOf(characters(pattern), (int) Math.min(start - 1, Integer.MAX_VALUE));
            return found < 0 ? -1 : found + 1L;
        }

        private static String characters(Object value) {
            Object plain = value instanceof Blob blob ? bytes(blob) : value instanceof Clob clob ? text(clob) : value;
            return plain instanceof byte[] bytes ? new String(bytes, StandardCharsets.ISO_8859_1) : (String) plain;
        }
    }
}
