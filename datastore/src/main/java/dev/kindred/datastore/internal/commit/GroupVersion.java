package dev.kindred.datastore.internal.commit;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Metadata;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Bodies;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of an entity group. A write to the root replaces its version, and any other write the group's stamp.
 *
 * @param root the root entity's version, or 0 if there is none
 */
public record GroupVersion(long root, @Nullable Bytes stamp) {

    public static List<GroupVersion> read(View view, List<Key> roots) {
        List<@Nullable StoredEntity> entities = view.getAll(roots);
        List<byte @Nullable []> stamps = view.rowsOf(roots, Catalog::groupRow);
        List<GroupVersion> versions = new ArrayList<>();
        for (int i = 0; i < roots.size(); i++) {
            byte[] stamp = stamps.get(i);
            versions.add(new GroupVersion(
                    StoredEntity.versionOf(entities.get(i)), stamp == null ? null : Bytes.copyOf(stamp)));
        }
        return versions;
    }

    byte @Nullable [] stampBytes() {
        return stamp == null ? null : stamp.toArray();
    }

    public Entity asEntity(Key key) {
        long stamped = stamp == null ? 1 : Bodies.version(stamp.toArray());
        return Entity.builder(key)
                .set(Metadata.VERSION, Math.max(root, stamped))
                .build();
    }
}
