package dev.kindred.appengine;

import com.google.appengine.repackaged.com.google.protobuf.ByteString;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.Property;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.Property.Meaning;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.PropertyValue;
import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.GeoPoint;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.User;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Translates single values. A meaning that no native type stands for, such as "link", is kept in a {@link Tagged}. */
final class ProtoValues {
    /** Past this, the client takes a string only as Text and bytes only as a Blob. */
    private static final int SHORT_BYTES = 1_500;

    private ProtoValues() {}

    /** With {@code excluded}, the value stays out of the index that the rest of its list is in. */
    static @Nullable Object read(Property property, boolean excluded, int depth) {
        PropertyValue value = property.getValue();
        Meaning meaning = property.getMeaning();
        Object plain = switch (meaning) {
            case GD_WHEN -> Instant.EPOCH.plus(value.getInt64Value(), ChronoUnit.MICROS);
            case BYTESTRING, BLOB -> Bytes.copyOf(value.getStringValue().toByteArray());
            case ENTITY_PROTO -> ForeignValues.unwrap(ProtoEntities.readEmbedded(value.getStringValue(), depth + 1));
            default -> readPlain(value);
        };
        int tag = switch (meaning) {
            case GD_WHEN, BYTESTRING, ENTITY_PROTO, GEORSS_POINT, EMPTY_LIST, INDEX_VALUE -> 0;
            default -> meaning.getNumber();
        };
        return tag == 0 && !excluded ? plain : new Tagged(tag, plain, !excluded);
    }

    static @Nullable Object readPlain(PropertyValue value) {
        if (value.hasStringValue()) {
            ByteString bytes = value.getStringValue();
            return bytes.isValidUtf8() ? bytes.toStringUtf8() : Bytes.copyOf(bytes.toByteArray());
        } else if (value.hasInt64Value()) {
            return value.getInt64Value();
        } else if (value.hasBooleanValue()) {
            return value.getBooleanValue();
        } else if (value.hasDoubleValue()) {
            return value.getDoubleValue();
        } else if (value.hasReferenceValue()) {
            return ProtoKeys.read(value.getReferenceValue());
        } else if (value.hasPointValue()) {
            return new GeoPoint(
                    value.getPointValue().getX(), value.getPointValue().getY());
        } else if (value.hasUserValue()) {
            PropertyValue.UserValue user = value.getUserValue();
            return new User(
                    user.getEmail(),
                    user.getAuthDomain(),
                    user.hasObfuscatedGaiaid() ? user.getObfuscatedGaiaid() : null,
                    user.hasFederatedIdentity() ? user.getFederatedIdentity() : null);
        }
        return null;
    }

    /** A property without its name, for a single value or an empty list. */
    static Property.Builder write(@Nullable Object stored, String application) {
        Object plain = stored instanceof Tagged tagged ? tagged.value() : stored;
        PropertyValue.Builder value = PropertyValue.newBuilder();
        Meaning meaning = plain == null ? Meaning.NO_MEANING : fill(value, ForeignValues.wrap(plain), application);
        if (stored instanceof Tagged tagged && tagged.meaning() != 0) {
            meaning = Objects.requireNonNullElse(Meaning.forNumber(tagged.meaning()), meaning);
        }
        Property.Builder property = Property.newBuilder().setValue(value);
        return meaning == Meaning.NO_MEANING ? property : property.setMeaning(meaning);
    }

    private static Meaning fill(PropertyValue.Builder value, Object plain, String application) {
        if (plain instanceof String text) {
            value.setStringValue(ByteString.copyFromUtf8(text));
            return value.getStringValue().size() > SHORT_BYTES ? Meaning.TEXT : Meaning.NO_MEANING;
        } else if (plain instanceof Bytes bytes) {
            value.setStringValue(ByteString.copyFrom(bytes.toArray()));
            return bytes.length() > SHORT_BYTES ? Meaning.BLOB : Meaning.BYTESTRING;
        } else if (plain instanceof Instant instant) {
            value.setInt64Value(instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1_000);
            return Meaning.GD_WHEN;
        } else if (plain instanceof GeoPoint point) {
            value.getPointValueBuilder().setX(point.latitude()).setY(point.longitude());
            return Meaning.GEORSS_POINT;
        } else if (plain instanceof EmbeddedEntity embedded) {
            value.setStringValue(ProtoEntities.writeEmbedded(embedded, application));
            return Meaning.ENTITY_PROTO;
        } else if (plain instanceof List) {
            return Meaning.EMPTY_LIST;
        } else if (plain instanceof Long number) {
            value.setInt64Value(number);
        } else if (plain instanceof Double number) {
            value.setDoubleValue(number);
        } else if (plain instanceof Boolean flag) {
            value.setBooleanValue(flag);
        } else if (plain instanceof Key key) {
            value.setReferenceValue(ProtoKeys.writeValue(key, application));
        } else {
            fill(value.getUserValueBuilder(), (User) plain);
        }
        return Meaning.NO_MEANING;
    }

    private static void fill(PropertyValue.UserValue.Builder value, User user) {
        value.setEmail(user.email()).setAuthDomain(user.authDomain()).setGaiaid(0);
        Optional.ofNullable(user.userId()).ifPresent(value::setObfuscatedGaiaid);
        Optional.ofNullable(user.federatedIdentity()).ifPresent(value::setFederatedIdentity);
    }
}
