package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.codec.ValueType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The changes to the catalog that users ask for, and the life cycle of indexes.
 *
 * <p>An index starts as BUILDING: every commit keeps it, a worker adds the older entities, and no query reads it. Then it
 * is READY, at once if its kind is empty. A dropped one is DROPPING until its rows are gone. An index whose entries would
 * change their meaning is dropped and added again under a new number, so old entries are never taken for new ones.
 */
public final class Declarations {
    private final CatalogEditor editor;

    public Declarations(CatalogEditor editor) {
        this.editor = editor;
    }

    public void declare(KindSchema given) {
        String kind = given.kind();
        new PropertyRename(editor, this, kind).apply(given.formerNames());
        KindSchema schema = inCurrentNames(given);
        if (schema.located()) {
            setLocated(kind, true);
        }
        if (!editor.kind(kind).owners.containsAll(schema.owners())) {
            editor.edit(kind).owners.addAll(schema.owners());
        }
        new CollationChange(editor.kind(kind), schema).apply(editor, this);
        schema.types().forEach((name, type) -> widenNumbers(kind, name, ValueType.ofClass(type)));
        schema.defaults().keySet().forEach(name -> setDefault(kind, name, LocalSchema.Default.of(schema, name)));
        for (String name : schema.formerNames().keySet()) {
            if (editor.kind(kind).property(name) != null) {
                setDefault(kind, name, LocalSchema.Default.of(schema, name));
            }
        }
        schema.references().forEach((name, target) -> {
            setReference(kind, name, target);
            // A delete finds what refers to its entity through this index.
            addIndex(Index.of(kind, Sort.asc(name)));
        });
        schema.onDemand().forEach(name -> indexOnDemand(kind, name));
        schema.singleValued()
                .forEach(name -> editor.addFacts(kind, editor.property(kind, name), PropertyInfo.SINGLE, 0));
        for (Index index : schema.indexes()) {
            if (IndexInfo.isReserved(index)) {
                throw new IllegalArgumentException(
                        "The index " + index + " has a reserved column. For words, declare the kind withSearch.");
            }
            addIndex(index.withNames(editor.kind(kind)::columnFor));
        }
        new FeatureDeclarations(editor, this).declare(kind, schema.features());
        Map<String, String> notes = DeleteRules.released(editor.kind(kind).notes, editor.kind(kind).renames, schema);
        notes.putAll(schema.notes());
        if (!notes.equals(editor.kind(kind).notes)) {
            editor.edit(kind).notes.clear();
            editor.edit(kind).notes.putAll(notes);
        }
    }

    private KindSchema inCurrentNames(KindSchema schema) {
        return schema.withNames(editor.kind(schema.kind()).renames::current);
    }

    /** An own index that has entries stays. One that has none never gets any, from this release or an earlier one. */
    private void indexOnDemand(String kind, String name) {
        PropertyInfo property = editor.property(kind, name);
        int facts = PropertyInfo.ON_DEMAND | (property.has(PropertyInfo.INDEXED) ? 0 : PropertyInfo.RETIRED);
        editor.addFacts(kind, property, facts, 0);
    }

    private void removeFacts(String kind, String name, int facts) {
        PropertyInfo property = editor.kind(kind).property(name);
        if (property != null && property.has(facts)) {
            editor.edit(kind).put(property.with(property.facts() & ~facts, property.types()));
        }
    }

    /** Ends the references and the declared facts of the properties that a schema uses and declares none for. */
    public void releaseUndeclared(KindSchema given) {
        KindSchema schema = inCurrentNames(given);
        for (String name : schema.formerNames().keySet()) {
            removeFacts(schema.kind(), name, schema.onDemand().contains(name) ? 0 : PropertyInfo.ON_DEMAND);
            removeFacts(schema.kind(), name, schema.singleValued().contains(name) ? 0 : PropertyInfo.SINGLE);
        }
        for (String name : List.copyOf(editor.kind(schema.kind()).references().keySet())) {
            if (schema.formerNames().containsKey(name) && !schema.references().containsKey(name)) {
                setReference(schema.kind(), name, null);
            }
        }
    }

    public void retract(KindSchema given) {
        String kind = given.kind();
        KindSchema schema = inCurrentNames(given);
        if (schema.located()) {
            setLocated(kind, false);
        }
        editor.edit(kind).owners.removeAll(schema.owners());
        new FeatureDeclarations(editor, this).retract(kind, schema.features());
        editor.edit(kind).notes.keySet().removeAll(schema.notes().keySet());
        schema.references().keySet().forEach(name -> setReference(kind, name, null));
        schema.onDemand().forEach(name -> removeFacts(kind, name, PropertyInfo.ON_DEMAND));
        schema.singleValued().forEach(name -> removeFacts(kind, name, PropertyInfo.SINGLE));
        for (Index index : schema.indexes()) {
            if (editor.kind(kind).checksReference(index)) {
                throw new IllegalArgumentException(
                        "The index " + index + " checks a declared reference. Retract the reference with it.");
            }
            dropIndex(index.withNames(editor.kind(kind)::columnFor));
        }
        KindSchema binary = KindSchema.of(kind);
        for (String name : schema.collations().keySet()) {
            binary = binary.withCollation(name, Collation.BINARY);
        }
        new CollationChange(editor.kind(kind), binary).apply(editor, this);
        schema.defaults().keySet().forEach(name -> setDefault(kind, name, new LocalSchema.Default(null, false)));
        schema.types().keySet().forEach(name -> setNumbers(kind, editor.property(kind, name), null));
    }

    private void setLocated(String kind, boolean located) {
        if (editor.kind(kind).located != located) {
            if (editor.kind(kind).populated) {
                throw new DatastoreException(
                        "Kind %s holds entities whose ids %s unique across parents, and that cannot change under them. Copy them to a new kind, or truncate this one."
                                .formatted(kind, located ? "need not be" : "are"));
            }
            editor.edit(kind).located = located;
        }
    }

    private void setReference(String kind, String name, @Nullable String target) {
        PropertyInfo property = editor.property(kind, name);
        if (!Objects.equals(property.referencedKind(), target)) {
            editor.edit(kind).put(property.referringTo(target));
        }
    }

    private void setDefault(String kind, String name, LocalSchema.Default fallback) {
        PropertyInfo property = editor.property(kind, name);
        if (!fallback.in(property).equals(property)) {
            editor.edit(kind).put(fallback.in(property));
            if (editor.kind(kind).mayShowDefault(property)) {
                rebuildIndexes(kind, name);
            }
        }
    }

    /** The class only widens, so that two versions of an application do not undo each other's indexes. */
    private void widenNumbers(String kind, String name, ValueType type) {
        if (PropertyInfo.NUMBERS.contains(type)) {
            PropertyInfo property = editor.property(kind, name);
            if (property.numbers() == null
                    || PropertyInfo.NUMBERS.indexOf(type) > PropertyInfo.NUMBERS.indexOf(property.numbers())) {
                setNumbers(kind, property, type);
            }
        }
    }

    private void setNumbers(String kind, PropertyInfo property, @Nullable ValueType type) {
        PropertyInfo changed = property.withNumbers(type);
        if (!changed.equals(property)) {
            editor.edit(kind).put(changed);
            if (property.convertsNumbers()
                    || changed.convertsNumbers()
                    || (property.defaultValue() != null && editor.kind(kind).mayShowDefault(property))) {
                rebuildIndexes(kind, property.name());
            }
        }
    }

    /** For when the entries of stored entities no longer hold what queries see. */
    private void rebuildIndexes(String kind, String property) {
        for (IndexInfo index : List.copyOf(editor.kind(kind).indexes)) {
            if (index.isMaintained() && index.covers(property)) {
                dropIndex(index.definition());
                addIndex(index.definition());
            }
        }
    }

    /** Forgets the types of a property that may not fit the declared one, unless a count is under way. */
    public void startRecount(String kind, String name, ValueType declared, long version) {
        PropertyInfo property = editor.kind(kind).property(name);
        if (property != null && property.recount() == 0 && property.mayMisfit(declared)) {
            editor.edit(kind).put(property.recounting(version, 0));
        }
    }

    /** @param types those of all entities, as seen at some time after {@code started} */
    public void finishRecount(KindInfo started, String name, int types) {
        PropertyInfo then = started.property(name);
        PropertyInfo now = editor.kind(started.name()).property(name);
        if (then != null && now != null && now.recount() != 0 && now.recount() == then.recount()) {
            editor.edit(started.name()).put(now.recounting(0, now.types() | types));
        }
    }

    /** Takes the columns as they are, whatever the collations of their properties. */
    public void addIndex(Index definition) {
        if (editor.kind(definition.kind()).index(definition) == null) {
            IndexInfo index = new IndexInfo(editor.newId(), definition, IndexStatus.State.BUILDING);
            KindInfo kind = editor.edit(definition.kind());
            kind.indexes.add(index);
            if (!kind.populated) {
                markReady(index);
            }
        }
    }

    public void dropIndex(Index definition) {
        IndexInfo index = editor.kind(definition.kind()).index(definition);
        if (index != null) {
            replace(index, index.in(IndexStatus.State.DROPPING));
        }
    }

    public void markReady(IndexInfo index) {
        replace(index, index.in(IndexStatus.State.READY));
        String kindName = index.definition().kind();
        String first = Collation.propertyOf(index.definition().columns().get(0).property());
        if (!index.columns().isEmpty()
                && !IndexInfo.isReserved(index.definition())
                && !first.equals(Query.ID)
                && index.definition()
                        .equals(Index.of(
                                kindName, Sort.asc(editor.kind(kindName).columnFor(first))))) {
            retireOwnIndex(kindName, first);
        }
    }

    void retireOwnIndex(String kindName, String name) {
        PropertyInfo property = editor.property(kindName, name);
        if (property.hasOwnEntries()) {
            editor.edit(kindName)
                    .indexes
                    .add(new IndexInfo(
                            property.indexId(), Index.of(kindName, Sort.asc(name)), IndexStatus.State.DROPPING));
        }
        editor.addFacts(kindName, property, PropertyInfo.RETIRED, 0);
    }

    /** Frees the namespace's name. Its number is never used again, so its rows are out of everyone's reach. */
    public void dropNamespace(int number) {
        editor.setDropped(number, true);
    }

    public void markReclaimed(int namespace) {
        editor.setDropped(namespace, false);
    }

    public void markGone(IndexInfo index) {
        editor.edit(index.definition().kind()).indexes.remove(index);
    }

    private void replace(IndexInfo index, IndexInfo with) {
        editor.edit(index.definition().kind()).indexes.replaceAll(each -> each.equals(index) ? with : each);
    }

    public void markUnpopulated(String kindName) {
        editor.edit(kindName).populated = false;
    }

    /** Forgets the facts about a kind whose entities are all being deleted. */
    public void markEmpty(String kindName) {
        KindInfo kind = editor.edit(kindName);
        kind.epoch++;
        kind.populated = false;
        kind.handNumbered = false;
        kind.ancestors.clear();
        kind.indexes.removeIf(index -> !index.isMaintained());
        List.copyOf(kind.properties()).forEach(property -> kind.put(property.unwritten()));
        List.copyOf(kind.indexes).forEach(this::markReady);
    }
}
