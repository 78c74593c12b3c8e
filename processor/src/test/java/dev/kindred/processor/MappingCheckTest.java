package dev.kindred.processor;

import static dev.kindred.processor.Sources.check;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import java.io.IOException;
import javax.tools.StandardLocation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MappingCheckTest {
    @Test
    void refusesIdsThatCannotLieInAKey() {
        check("""
                @Entity class A { @Id java.time.OffsetTime id; } // The id of A is not supported: id is a java.time.OffsetTime
                @Entity class B { @Id int[] id; } // The id of B is not supported: id is a int[]
                @Entity class C { @Id List<String> id; } // The id of C is not supported
                @Entity class D { @EmbeddedId Pair id; }
                @Embeddable class Pair {
                    byte[] fine;
                    Object part; // The id of D is not supported: id.part is a java.lang.Object
                }
                @Entity class E { @Id @WebSafeKey Long id; } // E.id is marked @WebSafeKey
                @Entity class F { @Id @WebSafeKey String id; java.time.OffsetTime at; int[] numbers;
                    @WebSafeKey String other; // F.other is marked @WebSafeKey
                }
                @MappedSuperclass class Base<T> {
                    @Id T id; // The id of H is not supported
                }
                @Entity class G extends Base<UUID> {}
                @Entity class H extends Base<java.time.OffsetTime> {}
                """);
    }

    @Test
    void refusesADefaultThatDoesNotFit() {
        check("""
                enum Mood { CALM }
                @Entity class A {
                    @Id @WhenMissing("1") long id; // A.id has @WhenMissing, which is for a basic attribute
                    @WhenMissing("1.5") int n; // A.n has @WhenMissing("1.5"), which is no int.
                    @WhenMissing("calm") Mood mood; // A.mood has @WhenMissing("calm"), which is no constant of its enum. Use one of [CALM].
                    @WhenMissing("") byte[] raw; // A.raw has @WhenMissing(""), but a byte[] cannot be given as text.
                    @WhenMissing("a") @ElementCollection List<String> tags; // A.tags has @WhenMissing, which is for a basic attribute
                    @WhenMissing("CALM") Mood usual; @WhenMissing("") String text; @WhenMissing("2026-01-02") java.time.LocalDate day;
                }
                """);
    }

    @Test
    void refusesReservedNames() {
        check("""
                @Entity(name = "__Stat__") class A { @Id long id; } // The entity name __Stat__ is reserved
                @Entity class B { @Id long id; int _fine_; int price$;
                    int __key__; // B.__key__ would be stored as '__key__'
                    @Column(name = "`$class`") int type; // B.type would be stored as '$class'
                    @Column(name = "fine") int __renamed__;
                }
                """);
    }

    @Test
    void refusesWhatIsSql() {
        check("""
                @org.hibernate.annotations.View(query = "") @MappedSuperclass class Base {} // Base has @View, which Kindred does not support. Remove it

                @Entity class A extends Base { @Id long id;
                    @org.hibernate.annotations.GeneratedColumn("id + 1") long next; // A.next has @GeneratedColumn

                    @Column(check = @CheckConstraint(constraint = "n > 0")) int n;
                    @Column(columnDefinition = "int REFERENCES b") int d; // A.d has 'references' in
                    @Column(insertable = false, columnDefinition = "int DEFAULT 3") int applied;
                    @org.hibernate.annotations.CreationTimestamp java.time.Instant fine;
                    @org.hibernate.annotations.Audited int old; // A.old has @Audited, which Kindred does not support. Mark the class @History
                }
                @org.hibernate.annotations.DynamicInsert @Entity class B extends Base { @Id long id;
                    @org.hibernate.annotations.ColumnDefault("(id + 1)") Integer n; // B.n has an SQL expression for its default
                }
                """);
    }

    @Test
    void takesCustomTypesAndIndexesOnTheirColumns() {
        check("""
            @Embeddable class Payment { String payer; }
            @Embeddable class Card extends Payment { int digits; }
            @Entity @Table(indexes = @Index(columnList = "digits")) class Sale { @Id long id; Payment payment; }

            record Money(long cents) {}
            abstract class MoneyType implements org.hibernate.usertype.CompositeUserType<Money> {}
            @Entity @Table(indexes = @Index(columnList = "total_cents")) class Bill { @Id long id;
                @Embedded @org.hibernate.annotations.CompositeType(MoneyType.class) Money total; }

            @Entity @Table(indexes = @Index(columnList = "(lower(login)) desc, age")) class Member {
                @Id @dev.kindred.annotations.IgnoreCase String code;
                @dev.kindred.annotations.IgnoreCase int age; // Member.age has @IgnoreCase, but holds no text
                @org.hibernate.annotations.Collate("utf8mb4_bin") String login;
            }
            """);
    }

    private static final String INDEXED = """
            @Entity class Shop { @Id @Column(name = "shop_no") long id;
                @OneToMany @JoinColumn(name = "seller") @OrderColumn List<Item> items; }
            @Embeddable class Place { String city; @Column(name = "zip_code") String zip; @Lob String map; }
            @Entity class Gadget extends Item { int volts; }
            @Entity @DiscriminatorColumn(name = "sort") @Table(indexes = @Index(columnList = "%s")) class Item { %s
                @Id long id; int unitPrice; @Column(name = "label") String name; @Lob String text; @Transient int cached;
                Place place; @AttributeOverride(name = "city", column = @Column(name = "town")) Place origin;
                @org.hibernate.annotations.EmbeddedColumnNaming("to_%%s") Place goal;
                @ManyToOne Shop shop; @ManyToOne @JoinColumn(name = "made_by") Shop maker;
                @ElementCollection Set<String> tags; @OneToMany(mappedBy = "item") List<Part> parts;
            }
            @Entity class Part { @Id long id; @ManyToOne Item item; }
            """;

    @Test
    void anIndexMayNameAttributesAndColumns() {
        check(INDEXED.formatted(
                "__ancestor__, unit_price DESC, unitPrice asc, label, name, place.city, city, zip_code, place_zip_code, town, to_city, shop, shop_shop_no,"
                        + " made_by, tags, seller, items_order, sort, volts, `id`",
                ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"price", "cached", "parts", "place", "maker_shop_no", "trim(name)", ""})
    void refusesAnIndexOnWhatIsNotStored(String name) {
        check(INDEXED.formatted(
                name, "// An index or unique constraint of Item names '" + name + "', which is no column"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "place.map"})
    void refusesAnIndexOnALob(String name) {
        check(INDEXED.formatted("id, " + name + " desc", "// An index of Item names '" + name + "', which is a @Lob"));
    }

    @Test
    void leavesSkippedClassesAlone() throws IOException {
        String sql = "@Entity class Report { @Id long id; @org.hibernate.annotations.GeneratedColumn(\"1\") int one; }";
        Compilation compilation = Compiler.javac()
                .withProcessors(new KindredProcessor())
                .withOptions("-Akindred.skip=other, app.sql")
                .compile(
                        Sources.file("app.sql.Report", sql),
                        Sources.file("app.sqlite.Note", "@Entity class Note { @Id long id; }"));
        assertThat(compilation.errors()).isEmpty();
        assertThat(compilation
                        .generatedFile(StandardLocation.CLASS_OUTPUT, EntityList.RESOURCE)
                        .orElseThrow()
                        .getCharContent(true))
                .isEqualToIgnoringNewLines("app.sqlite.Note");
    }

    @Test
    void refusesSearchExpiryAndExpandosThatCannotWork() {
        check("""
                @Embeddable class Part {
                    @Expando Map<String, Object> rest; // A.part.rest cannot be an @Expando
                }
                @Entity class A {
                    @Id long id;
                    @Searchable int n; // A.n is @Searchable, but is not stored as text
                    @Searchable @ManyToOne B b; // A.b is @Searchable
                    @ExpiresAt java.time.LocalDateTime until; // A.until has @ExpiresAt, but is not stored as an instant
                    @ExpiresAt @ElementCollection List<java.time.Instant> ends; // A.ends has @ExpiresAt
                    @Expando HashMap<String, Object> rest; // A.rest cannot be an @Expando
                    Part part;
                }
                @Entity class B {
                    @Id long id;
                    @Searchable @ElementCollection Set<String> tags;
                    @Searchable @Convert(converter = AttributeConverter.class) int spelled;
                    @ExpiresAt Date until;
                    @Expando Map<String, Object> rest;
                }
                """);
    }

    @Test
    void anIndexMayNameAJoinedIdOrWhatLiesBehindAnInterface() {
        check("""
                interface Sized {}
                @Embeddable class Box implements Sized { int width; }
                @Entity @Inheritance(strategy = InheritanceType.JOINED) class Item { @Id long id; }
                @Entity @PrimaryKeyJoinColumn(name = "item_id") @Table(indexes = @Index(columnList = "width, item_id"))
                class Crate extends Item { @org.hibernate.annotations.TargetEmbeddable(Box.class) @Embedded Sized size; }
                class Use { Object narrow = CrateKind.SIZE_WIDTH.lt(3); }
                """);
    }
}
