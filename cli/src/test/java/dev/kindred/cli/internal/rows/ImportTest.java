package dev.kindred.cli.internal.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.testing.Backend;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ImportTest {
    private static final String CLEAN = """
            id,name,zip,price,since,active
            1,"Zoë, Jr.",00123,1234.5,2026-02-13,true
            2,Bob,90210,3,2026-01-02,false
            """;
    private static final List<Entity> EXPECTED = List.of(
            person(1, "Zoë, Jr.", "00123", 1234.5, LocalDate.of(2026, 2, 13), true),
            person(2, "Bob", "90210", 3.0, LocalDate.of(2026, 1, 2), false));

    private final Datastore datastore = Backend.MEMORY.create().open();

    @TempDir
    Path directory;

    private static Entity person(long id, String name, String zip, double price, LocalDate since, boolean active) {
        return Entity.builder(Key.of("P", id))
                .set("name", name)
                .set("zip", zip)
                .set("price", price)
                .set("since", since)
                .set("active", active)
                .build();
    }

    private ImportReport load(byte[] content, String options) throws IOException {
        return Import.run(datastore, Files.write(directory.resolve("rows"), content), options(options), done -> {});
    }

    private static ImportOptions options(String words) {
        return CommandLine.populateCommand(
                new ImportOptions(), ("--kind P " + words).strip().split(" "));
    }

    private ImportReport load(String content, String options) throws IOException {
        return load(content.getBytes(UTF_8), options);
    }

    private List<Entity> stored() {
        return datastore.list(Query.kind("P"));
    }

    static Stream<byte[]> asSpreadsheetsSaveIt() {
        String german =
                "id;name;zip;price;since;active\r\n1;Zoë, Jr.;00123;1.234,5;13.02.2026;TRUE\r\n;;;;;\r\n2;Bob;90210;3;02.01.2026;FALSE";
        return Stream.concat(
                Stream.of(
                                CLEAN,
                                "\uFEFF" + CLEAN,
                                CLEAN.replace("\n", "\r"),
                                CLEAN.replace("\n", ",,\r\n\r\n"),
                                german,
                                "sep=;\n" + german,
                                "People,,,,,\n,,,,,\n" + CLEAN,
                                "People\nExported:,2026-03-01\n\n" + CLEAN,
                                CLEAN.replace("id,", " ID ,"),
                                CLEAN.replaceAll(",(?! )", ", "),
                                CLEAN.replaceAll(",(?! )", "\t"),
                                CLEAN.replace("1234.5", "\"1,234.5\"")
                                        .replace("2026-02-13", "2/13/2026")
                                        .replace("2026-01-02", "1/2/2026"),
                                CLEAN.replace("2026-02-13", "13 Feb 2026").replace("2026-01-02", "2 Jan 2026"))
                        .map(text -> text.getBytes(UTF_8)),
                Stream.<byte[]>of(("\uFEFF" + CLEAN).getBytes(StandardCharsets.UTF_16LE)));
    }

    @ParameterizedTest
    @MethodSource("asSpreadsheetsSaveIt")
    void aSavedFileGivesWhatACleanOneDoes(byte[] content) throws IOException {
        load(content, "--key id");
        assertThat(stored()).isEqualTo(EXPECTED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "k,v\n7.0,x\n",
                "k;v\n7,00;x\n",
                "// rows\n{\"k\":7.0,\"v\":\"x\",}\n",
                "# rows\n[{\"k\":7,\"v\":\"x\"},]"
            })
    void whatProgramsAndPeopleAddMakesNoDifference(String content) throws IOException {
        load(content, "--key k");

        assertThat(datastore.list(Query.kind("P")))
                .containsExactly(Entity.builder(Key.of("P", 7)).set("v", "x").build());
    }

    @Test
    void aTitleIsPassedOverWithoutAKeyColumnToo() throws IOException {
        ImportReport report = load("People\nExported:,2026-03-01\n\n" + CLEAN, "");

        assertThat(stored()).extracting(entity -> entity.get("id")).containsExactly(1L, 2L);
        assertThat(report.notes().get(0)).startsWith("Line 4 is the header");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            00123                | 456              |                          | ["00123","456"]
            +4712                | 12E3             |                          | ["+4712","12E3"]
            12345678901234567890 | 1                |                          | ["12345678901234567890","1"]
            1.10                 | 1.1              |                          | [{"$decimal":"1.10"},{"$decimal":"1.1"}]
            9007199254740993     | 0.5              |                          | [{"$decimal":"9007199254740993"},{"$decimal":"0.5"}]
            1.5E-3               | -2               |                          | [0.0015,-2.0]
            12                   | 12a              |                          | ["12","12a"]
            1.2.3                | 10.0.0.1         |                          | ["1.2.3","10.0.0.1"]
            2026-01-31T10:00Z    | 2026-01-31 10:00:00.5Z |                    | [{"$instant":"2026-01-31T10:00:00Z"},{"$instant":"2026-01-31T10:00:00.500Z"}]
            01/02/2026           | 3/4/2026         | --date-format M/d/yyyy   | [{"$date":"2026-01-02"},{"$date":"2026-03-04"}]
            "1,234"              | 5                | --decimal-mark point     | [1234,5]
            "1,234"              | 5                | --decimal-mark comma     | [1.234,5.0]
            007                  | 5.0              | --types v=integer        | [7,5]
            2026-07-01 12:00     | 2026-01-01       | --types v=instant --zone Europe/Paris | [{"$instant":"2026-07-01T10:00:00Z"},{"$instant":"2025-12-31T23:00:00Z"}]
            """)
    void noValueIsDamaged(String first, String second, String options, String expected) throws IOException {
        load("k,v\na," + first + "\nb," + second + "\n", "--key k " + Objects.toString(options, ""));
        assertThat(EntityJson.formatValue(
                        stored().stream().map(entity -> entity.get("v")).toList()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            k,v~a,01/02/2026~b,03/04/2026 | Line 2: '01/02/2026' in column 'v' can be read in two ways
            k,v~a,13/02/2026~b,02/13/2026 | Line 3: '02/13/2026'
            k;v~a;2~b;1.234               | Line 3: '1.234' in column 'v' can be read in two ways
            k\tv\tw~a\t1.200\t0,5          | Line 2: '1.200' in column 'v' can be read in two ways
            k,v~a,1~b,１２．５            | Line 3: '１２．５'
            k,v~1.0,x~1.5,y               | Line 3: 1.5 cannot be an id
            k,v~a,"1,2"~b,3               | Line 2: '1,2' in column 'v' may be a number
            k,v~a,1~b,#N/A                | Line 3: '#N/A'
            k,v~a,$5~b,$6                 | Line 2: '$5'
            k,v~a,1~b,2~a,3               | Line 4: P("a") is in line 2 too
            k,v~a,1~,2                    | Line 3: The row has no key
            k,v~a,"x~y"~b,x,y             | Line 4: Cell 3 has no name
            k,v~a,x~b~c,y                 | Line 3: The row has 1 of the 2 cells
            k,v~a,x~b,"y~c,z              | Line 3: A quote is not closed
            k,v~a,1~Total,1               | Line 3: This looks like a line of totals
            k,v,v~a,1,2                   | Line 1: Two columns are named 'v'
            key,v~a,1                     | no column 'k'. Its columns are key, v
            k,v~0,x~1,y                   | Line 2: 0 cannot be an id
            {"k":1}~{"k":2,"v":~{"k":3}   | Line 2: This is not JSON
            {"k":1}~{"v":1}               | Line 2: The row has no key
            """)
    void whatIsInDoubtIsNamedAndNothingIsStored(String lines, String message) {
        assertThatThrownBy(() -> load(lines.replace('~', '\n'), "--key k"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(message, "Nothing was stored.");
        assertThat(stored()).isEmpty();
    }

    @Test
    void aColumnThatIsOnlyPartlyNumbersIsNoted() throws IOException {
        assertThat(load("k,v\na,about 5\nb,6\n", "--dry-run").notes())
                .contains("Column 'v' is text, because of 'about 5' in line 2.");
        assertThat(load("{\"v\":5}\n{\"v\":\"n/a\"}", "").notes().get(0)).contains("also text, first in line 2");
    }

    @Test
    void anotherEncodingIsNamedOrRefused() throws IOException {
        byte[] windows = CLEAN.getBytes(StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> load(windows, "--key id")).hasMessageContainingAll("Line 2", "--encoding");
        load(windows, "--key id --encoding windows-1252");
        assertThat(stored()).isEqualTo(EXPECTED);
    }

    @Test
    void theCatalogGivesNamesAndTypes() throws IOException {
        datastore.declare(List.of(KindSchema.of("P").withReference("boss", "P")));
        Key first = datastore.put(Entity.builder(Key.of("P", "x"))
                .set("zipCode", "1")
                .set("price", BigDecimal.ONE)
                .set("age", 1)
                .set("tags", List.of("a", "b"))
                .set("home", EmbeddedEntity.builder().set("city", "Oslo").build())
                .setUnindexed("notes", "")
                .build());

        load("ID,Zip Code,PRICE,tags,boss,home.city,notes\n7,90210,2.5,c,x,Rome,hi\n", "--key id");

        Key key = Key.of("P", "7");
        assertThat(datastore.get(key))
                .contains(Entity.builder(key)
                        .set("zipCode", "90210")
                        .set("price", new BigDecimal("2.5"))
                        .set("tags", List.of("c"))
                        .set("boss", first)
                        .set(
                                "home",
                                EmbeddedEntity.builder().set("city", "Rome").build())
                        .setUnindexed("notes", "hi")
                        .build());
        assertThatThrownBy(() -> load("id,age\n8,007\n", "--key id"))
                .hasMessageContainingAll("Line 2", "leading zeros");
        assertThatThrownBy(() -> load("id,age\n8,1.5\n", "--key id")).hasMessageContaining("'1.5' is no integer");
        assertThatThrownBy(() -> load("id,age\n8,1.234\n", "--key id")).hasMessageContaining("'1.234' is no integer");
    }

    @Test
    void aWholeNumberIsRoundedToADoubleOnlyOnRequest() throws IOException {
        datastore.declare(List.of(KindSchema.of("P").withType("n", Double.class)));
        String table = "id,n\n1,9007199254740993\n";

        assertThatThrownBy(() -> load(table, "--key id")).hasMessageContainingAll("Line 2", "lose digits");
        assertThatThrownBy(() -> load("{\"id\":1,\"n\":9007199254740993}", "--key id"))
                .hasMessageContaining("lose digits");
        load(table, "--key id --types n=double");

        assertThat(stored())
                .singleElement()
                .extracting(entity -> entity.get("n"))
                .isEqualTo(9007199254740992.0);
    }

    @Test
    void theKeyIsAPropertyTooWhereTheKindHasOne() throws IOException {
        datastore.declare(List.of(KindSchema.of("P").withType("id", Long.class)));

        load("ID,name\n7,Ada\n", "--key id");

        assertThat(stored())
                .containsExactly(Entity.builder(Key.of("P", 7))
                        .set("id", 7)
                        .set("name", "Ada")
                        .build());
    }

    @Test
    void jsonKeepsItsOwnTypes() throws IOException {
        load("""
                \uFEFF{"id":1,"n":2,"s":"5","at":"2026-01-31","o":{"$a":[1.5]},"z":null}

                {"id":2,"n":2.5}
                """, "--key id --types at=date");

        assertThat(stored())
                .containsExactly(
                        Entity.builder(Key.of("P", 1))
                                .set("n", 2.0)
                                .set("s", "5")
                                .set("at", LocalDate.of(2026, 1, 31))
                                .set(
                                        "o",
                                        EmbeddedEntity.builder()
                                                .set("$a", List.of(1.5))
                                                .build())
                                .set("z", null)
                                .build(),
                        Entity.builder(Key.of("P", 2)).set("n", 2.5).build());
        assertThat(load("[\n{\"id\": 2, \"n\": 2.5},\n{\"id\": 3}\n]", "--key id"))
                .extracting(ImportReport::stored, ImportReport::unchanged)
                .containsExactly(1L, 1L);
    }

    @Test
    void nothingIsOverwrittenUnasked() throws IOException {
        Entity other = Entity.builder(Key.of("P", 2)).set("name", "Eve").build();
        datastore.put(other);

        assertThatThrownBy(() -> load(CLEAN, "--key id"))
                .hasMessageContainingAll("Line 3: P(2) exists already", "Nothing was stored.");
        assertThat(load(CLEAN, "--key id --overwrite --dry-run").stored()).isEqualTo(2);
        assertThat(stored()).containsExactly(other);

        load(CLEAN, "--key id --overwrite");
        assertThat(stored()).isEqualTo(EXPECTED);
    }

    private static String manyRows() {
        return "n,text\n"
                + IntStream.range(0, 5_000)
                        .mapToObj(i -> i + "," + "x".repeat(2_000) + "\n")
                        .collect(joining());
    }

    private void assertResumes(Throwable failure, String rows) throws IOException {
        long kept = datastore.count(Query.kind("P"));
        assertThat(kept).isPositive();
        assertThat(failure).hasMessageContainingAll(kept + " entities were stored", "--from-line " + (kept + 2));

        load(rows, "--from-line " + (kept + 2));

        assertThat(stored())
                .extracting(entity -> entity.getLong("n"))
                .isEqualTo(LongStream.range(0, 5_000).boxed().toList());
    }

    @Test
    void aFailedImportSaysWhatWasStoredAndResumes() throws IOException {
        datastore.declare(Index.of("P", Sort.asc("n")).asUnique());

        Throwable failure = catchThrowable(() -> load(manyRows().replace("\n4990,", "\n3,"), ""));

        assertThat(failure).hasMessageStartingWith("Line 4992: ");
        assertResumes(failure, manyRows());
    }

    @Test
    void soDoesOneThatWasStopped() throws IOException {
        Path file = Files.writeString(directory.resolve("many"), manyRows());

        Throwable failure = catchThrowable(() -> Import.run(datastore, file, options(""), done -> {
            if (datastore.first(Query.kind("P")).isPresent()) {
                throw new CancellationException("Stopped.");
            }
        }));

        assertResumes(failure, manyRows());
    }

    @Test
    void rowsOnOneLineAreNotResumedByLine() {
        datastore.declare(Index.of("P", Sort.asc("n")).asUnique());
        String array = IntStream.rangeClosed(0, 5_000)
                .mapToObj(i -> "{\"n\":%d,\"text\":\"%s\"}".formatted(i % 5_000, "x".repeat(2_000)))
                .collect(joining(",", "[", "]"));

        assertThatThrownBy(() -> load(array, ""))
                .hasMessageContainingAll(stored().size() + " entities were stored", "take those rows out")
                .hasMessageNotContaining("--from-line");
    }

    @Test
    void aSingleColumnWithCommasKeepsItsHeader() throws IOException {
        String names = "name\nSmith, John\nDoe, Jane\n";
        assertThatThrownBy(() -> load(names, "")).hasMessageContainingAll("Line 1", "--header-line 2", "--delimiter");

        load(names, "--delimiter ;");
        assertThat(stored()).extracting(entity -> entity.get("name")).containsExactly("Smith, John", "Doe, Jane");
    }
}
