package dev.kindred.datastore;

import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** A {@link KindSchema} as the fields of an embedded entity. Exports hold these, so their names are a part of the format. */
final class KindSchemaFields {
    private KindSchemaFields() {}

    static EmbeddedEntity write(KindSchema schema) {
        EmbeddedEntity.Builder parts = EmbeddedEntity.builder().set("kind", schema.kind);
        if (schema.located) {
            parts.set("located", true);
        }
        setUnlessEmpty(parts, "owners", schema.owners);
        setUnlessEmpty(
                parts,
                "indexes",
                schema.indexes.stream()
                        .sorted(Comparator.comparing(Index::toString))
                        .map(Index::toEmbedded)
                        .toList());
        setUnlessEmpty(parts, "onDemand", schema.onDemand);
        setUnlessEmpty(parts, "singleValued", schema.singleValued);
        setUnlessEmpty(parts, "references", schema.references);
        setUnlessEmpty(parts, "defaults", schema.defaults);
        setUnlessEmpty(parts, "keepingNull", schema.keepingNull);
        Map<String, String> typeNames = new TreeMap<>();
        schema.types.forEach((name, type) -> typeNames.put(name, Values.typeName(type)));
        setUnlessEmpty(parts, "types", typeNames);
        Map<String, String> collationNames = new TreeMap<>();
        schema.collations.forEach((name, collation) -> collationNames.put(name, collation.name()));
        setUnlessEmpty(parts, "collations", collationNames);
        setUnlessEmpty(parts, "formerNames", schema.formerNames);
        setUnlessEmpty(parts, "notes", schema.notes);
        schema.features.writeTo(parts);
        return parts.build();
    }

    private static void setUnlessEmpty(EmbeddedEntity.Builder parts, String name, Collection<?> values) {
        if (!values.isEmpty()) {
            parts.set(name, values);
        }
    }

    private static void setUnlessEmpty(EmbeddedEntity.Builder parts, String name, Map<String, ?> values) {
        if (!values.isEmpty()) {
            EmbeddedEntity.Builder entries = EmbeddedEntity.builder();
            values.forEach(entries::set);
            parts.set(name, entries.build());
        }
    }

    static KindSchema read(EmbeddedEntity parts) {
        KindSchema schema = KindSchema.of(parts.require("kind", String.class));
        schema.located = Boolean.TRUE.equals(parts.getBoolean("located"));
        schema.features = KindFeatures.readFrom(parts);
        schema.owners.addAll(parts.getList("owners", String.class));
        parts.getList("indexes", EmbeddedEntity.class)
                .forEach(index -> schema.indexes.add(Index.fromEmbedded(schema.kind, index)));
        readEntries(parts, "references", (entries, name) -> entries.require(name, String.class), schema.references);
        readEntries(parts, "defaults", (entries, name) -> entries.require(name, Object.class), schema.defaults);
        schema.keepingNull.addAll(parts.getList("keepingNull", String.class));
        schema.onDemand.addAll(parts.getList("onDemand", String.class));
        schema.singleValued.addAll(parts.getList("singleValued", String.class));
        readEntries(
                parts, "types", (entries, name) -> Values.typeNamed(entries.require(name, String.class)), schema.types);
        readEntries(
                parts,
                "collations",
                (entries, name) -> Collation.valueOf(entries.require(name, String.class)),
                schema.collations);
        readEntries(parts, "formerNames", (entries, name) -> entries.getList(name, String.class), schema.formerNames);
        readEntries(parts, "notes", (entries, name) -> entries.require(name, String.class), schema.notes);
        return schema;
    }

    private static <V> void readEntries(
            EmbeddedEntity parts, String part, BiFunction<EmbeddedEntity, String, V> value, Map<String, V> into) {
        EmbeddedEntity entries = parts.getEmbedded(part);
        if (entries != null) {
            entries.properties().keySet().forEach(name -> into.put(name, value.apply(entries, name)));
        }
    }
}
