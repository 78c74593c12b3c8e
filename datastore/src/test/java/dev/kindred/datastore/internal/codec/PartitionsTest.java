package dev.kindred.datastore.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class PartitionsTest {
    @Test
    void anEntityGroupIsOnePartition() {
        Key root = Key.of("Post", 7);
        byte[] head = Layout.entity(1, 2, root);
        assertThat(Stream.of(
                        Layout.chunk(head, 0),
                        Layout.entity(1, 300, root.child("Comment", "a")),
                        Layout.group(1, root)))
                .allMatch(row -> Partitions.of(row) == Partitions.of(head));
        assertThat(Partitions.of(Range.prefixed(Layout.entity(1, 300, root)))).isEqualTo(Partitions.of(head));
        assertThat(Partitions.of(Range.prefixed(Layout.entities(1, 2)))).isNull();
        assertThat(Partitions.of(Layout.entity(1, 2, Key.of("Post", 8)))).isNotEqualTo(Partitions.of(head));
    }

    /** The numbers are stored, so another way to compute them would hide rows. */
    @Test
    void theNumbersAreThoseOfTheFormat() {
        CRC32C crc = new CRC32C();
        crc.update(new byte[] {'A', 0, 0x21, 5});
        assertThat(Partitions.of(Layout.entity(1, 2, Key.of("A", 5).child("B", "x"))))
                .isEqualTo((int) crc.getValue());
        assertThat(Partitions.of(Layout.catalogVersion())).isZero();
    }

    @Test
    void aRangeThatNamesAPartitionHoldsNoRowOfAnother() {
        Random random = new Random(1);
        byte[] alphabet = {0, 1, 2, 3, 6, 'A', 0x21, 0x30, -128, -1};
        NavigableSet<byte[]> keys = new TreeSet<>(ByteArrays.ORDER);
        List<byte[]> starts =
                List.of(ByteArrays.EMPTY, new byte[] {1, 1, 2, 'A', 0}, new byte[] {1, 6, 'A', 0}, new byte[] {1, 3});
        while (keys.size() < 5_000) {
            byte[] end = new byte[1 + random.nextInt(4)];
            for (int i = 0; i < end.length; i++) {
                end[i] = alphabet[random.nextInt(alphabet.length)];
            }
            keys.add(ByteArrays.concat(starts.get(random.nextInt(starts.size())), end));
        }
        List<byte[]> sorted = List.copyOf(keys);
        int named = 0;
        for (int i = 0; i + 6 < sorted.size(); i++) {
            Integer partition = Partitions.of(Range.between(sorted.get(i), sorted.get(i + 6)));
            if (partition != null) {
                named++;
                assertThat(sorted.subList(i, i + 6)).allMatch(key -> Partitions.of(key) == partition);
            }
        }
        assertThat(named).isGreaterThan(500);
    }
}
