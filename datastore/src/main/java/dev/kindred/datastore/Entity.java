package dev.kindred.datastore;

import org.jspecify.annotations.Nullable;

/** A key and its properties. Immutable; entities are equal when their keys and properties are. */
public final class Entity extends PropertyContainer {
    private final Key key;
    private final long version;

    private Entity(Key key, long version, PropertyMap values) {
        super(values);
        this.key = key;
        this.version = version;
    }

    private Entity(Key key, long version, Entity properties) {
        super(properties);
        this.key = key;
        this.version = version;
    }

    /** For values that have come from the store and need no checking. The arrays are of one length. */
    static Entity ofStored(
            Key key, long version, String[] names, @Nullable Object[] values, boolean[] unindexed, int size) {
        return new Entity(key, version, new PropertyMap(names, values, unindexed, size));
    }

    public static Builder builder(Key key) {
        return new Builder(key);
    }

    public Builder toBuilder() {
        return new Builder(this);
    }

    public Key key() {
        return key;
    }

    /** The stored version that was read, which rises with every write; 0 if this entity was not read from the store. */
    public long version() {
        return version;
    }

    /** About how many bytes this entity counts for towards the limit on a transaction. */
    public long size() {
        return ImplementationHolder.IMPLEMENTATION.sizeOf(this);
    }

    /** The same properties under another key. */
    public Entity withKey(Key other) {
        return new Entity(other, 0, this);
    }

    /** This entity as if it had been read at a version. Writes ignore the version. */
    public Entity withVersion(long other) {
        return other == version ? this : new Entity(key, other, this);
    }

    /** This entity with one property set, and indexed or not as it was. */
    public Entity with(String name, @Nullable Object value) {
        return toBuilder().set(name, value, isIndexed(name)).build();
    }

    @Override
    String describe() {
        return key.toString();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Entity entity && key.equals(entity.key) && hasSameProperties(entity));
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    /** Builds an {@link Entity}. */
    public static final class Builder extends PropertyContainer.Builder<Builder> {
        private final Key key;

        private Builder(Key key) {
            this.key = key;
        }

        private Builder(Entity from) {
            super(from);
            this.key = from.key;
        }

        public Entity build() {
            return new Entity(key, 0, share());
        }

        @Override
        Builder self() {
            return this;
        }
    }
}
