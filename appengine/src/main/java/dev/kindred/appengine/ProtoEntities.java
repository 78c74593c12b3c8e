package dev.kindred.appengine;

import com.google.appengine.repackaged.com.google.protobuf.ByteString;
import com.google.appengine.repackaged.com.google.protobuf.InvalidProtocolBufferException;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.EntityProto;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.Path;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.Property;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.Property.Meaning;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.Reference;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.Tagged;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Translates entities. In a protocol buffer each element of a list is a property of its own, indexed or raw. */
final class ProtoEntities {
    private ProtoEntities() {}

    static Entity read(EntityProto proto) {
        return readProperties(proto, Entity.builder(ProtoKeys.read(proto.getKey())), 0)
                .build();
    }

    static EmbeddedEntity readEmbedded(ByteString bytes, int depth) {
        if (depth > Limits.NESTING) {
            throw new IllegalArgumentException("Embedded entities nest too deeply. Store the inner ones as entities.");
        }
        try {
            EntityProto proto = EntityProto.parser().parsePartialFrom(bytes);
            Key key = proto.getKey().getApp().isEmpty() ? null : ProtoKeys.read(proto.getKey());
            return readProperties(proto, EmbeddedEntity.builder().key(key), depth)
                    .build();
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException("An embedded entity is malformed: " + e.getMessage(), e);
        }
    }

    private record Element(Property property, boolean indexed) {}

    private static <B extends PropertyContainer.Builder<B>> B readProperties(EntityProto proto, B into, int depth) {
        Map<String, List<Element>> byName = new LinkedHashMap<>();
        for (boolean indexed : List.of(true, false)) {
            for (Property property : indexed ? proto.getPropertyList() : proto.getRawPropertyList()) {
                byName.computeIfAbsent(property.getName(), unused -> new ArrayList<>(1))
                        .add(new Element(property, indexed));
            }
        }
        byName.forEach((name, elements) -> {
            Element first = elements.get(0);
            List<@Nullable Object> values = new ArrayList<>();
            for (Element element : elements) {
                values.add(ProtoValues.read(element.property(), first.indexed() && !element.indexed(), depth));
            }
            boolean empty = first.property().getMeaning() == Meaning.EMPTY_LIST;
            into.set(
                    name, empty ? List.of() : first.property().getMultiple() ? values : values.get(0), first.indexed());
        });
        return into;
    }

    static EntityProto write(Entity entity, String application) {
        return withProperties(keyed(entity.key(), application), entity, application)
                .build();
    }

    /** The client gives each value the Java type that the query asked for. */
    static EntityProto writeProjection(Entity projection, String application) {
        EntityProto.Builder proto = keyed(projection.key(), application);
        projection
                .properties()
                .forEach((name, value) -> proto.addProperty(ProtoValues.write(value, application)
                        .setName(name)
                        .setMultiple(false)
                        .setMeaning(Meaning.INDEX_VALUE)));
        return proto.build();
    }

    static ByteString writeEmbedded(EmbeddedEntity embedded, String application) {
        EntityProto.Builder proto = EntityProto.newBuilder();
        Key key = embedded.key();
        if (key != null) {
            proto.setKey(ProtoKeys.write(key, application));
        }
        return withProperties(proto, embedded, application).buildPartial().toByteString();
    }

    private static EntityProto.Builder keyed(Key key, String application) {
        Reference reference = ProtoKeys.write(key, application);
        return EntityProto.newBuilder()
                .setKey(reference)
                .setEntityGroup(Path.newBuilder().addElement(reference.getPath().getElement(0)));
    }

    private static EntityProto.Builder withProperties(
            EntityProto.Builder proto, PropertyContainer from, String application) {
        from.properties().forEach((name, stored) -> {
            boolean multiple = stored instanceof List<?> list && !list.isEmpty();
            for (Object element : multiple ? (List<?>) stored : Collections.singletonList(stored)) {
                Property.Builder property =
                        ProtoValues.write(element, application).setName(name).setMultiple(multiple);
                boolean indexed = from.isIndexed(name)
                        && !(element instanceof Tagged tagged && !tagged.indexed())
                        && property.getMeaning() != Meaning.TEXT
                        && property.getMeaning() != Meaning.BLOB;
                if (indexed) {
                    proto.addProperty(property);
                } else {
                    proto.addRawProperty(property);
                }
            }
        });
        return proto;
    }
}
