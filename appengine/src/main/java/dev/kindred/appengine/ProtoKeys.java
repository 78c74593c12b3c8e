package dev.kindred.appengine;

import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.Path;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.PropertyValue.ReferenceValue;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.Reference;
import dev.kindred.datastore.Key;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates keys. A store serves one application, so its id is dropped, and each answer repeats the request's. */
final class ProtoKeys {
    private ProtoKeys() {}

    static Key read(Reference reference) {
        Key key = null;
        for (Path.Element element : reference.getPath().getElementList()) {
            key = element(element.getType(), element.getId(), element.getName()).withParent(key);
        }
        return placed(key, reference.getNameSpace());
    }

    static Key read(ReferenceValue value) {
        Key key = null;
        for (ReferenceValue.PathElement element : value.getPathElementList()) {
            key = element(element.getType(), element.getId(), element.getName()).withParent(key);
        }
        return placed(key, value.getNameSpace());
    }

    static boolean hasIncompleteParent(Reference reference) {
        List<Path.Element> path = reference.getPath().getElementList();
        return path.stream()
                .limit(Math.max(0, path.size() - 1))
                .anyMatch(step -> step.getId() == 0 && step.getName().isEmpty());
    }

    private static Key element(String kind, long id, String name) {
        return !name.isEmpty() ? Key.of(kind, name) : id != 0 ? Key.of(kind, id) : Key.incomplete(kind);
    }

    private static Key placed(@Nullable Key key, String namespace) {
        if (key == null) {
            throw new IllegalArgumentException("A key needs a kind.");
        }
        return key.inNamespace(namespace);
    }

    static Reference write(Key key, String application) {
        Reference.Builder reference = Reference.newBuilder().setApp(application);
        if (!key.namespace().isEmpty()) {
            reference.setNameSpace(key.namespace());
        }
        for (Key step : key.path()) {
            Path.Element.Builder element =
                    reference.getPathBuilder().addElementBuilder().setType(step.kind());
            if (step.name() != null) {
                element.setName(step.name());
            } else if (step.id() != 0) {
                element.setId(step.id());
            }
        }
        return reference.build();
    }

    static ReferenceValue writeValue(Key key, String application) {
        ReferenceValue.Builder value = ReferenceValue.newBuilder().setApp(application);
        if (!key.namespace().isEmpty()) {
            value.setNameSpace(key.namespace());
        }
        for (Key step : key.path()) {
            ReferenceValue.PathElement.Builder element =
                    value.addPathElementBuilder().setType(step.kind());
            if (step.name() != null) {
                element.setName(step.name());
            } else {
                element.setId(step.id());
            }
        }
        return value.build();
    }
}
