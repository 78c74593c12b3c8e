package dev.kindred.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.console.Console;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.MapperRules;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Every command, on the store itself and through a console. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class CommandsTest {
    private static final Key ADA = Key.of("User", "ada");
    private static final Key POST = Key.of("Post", 1);

    @Parameter
    boolean remote;

    @TempDir
    Path directory;

    private final TestStore store = Backend.MEMORY.create();
    private final Datastore datastore = store.open();
    private Console console;

    @BeforeEach
    void fill() {
        datastore.declare(List.of(KindSchema.of("Comment").ownedBy("Post").withReference("author", "User")));
        datastore.putAll(List.of(
                Entity.builder(ADA).set("name", "Ada\u001B[2J\nL.").build(),
                Entity.builder(POST)
                        .set("title", "=1+1")
                        .set("likes", -3)
                        .set("tags", List.of("java", "jpa"))
                        .build(),
                Entity.builder(Key.of("Post", 2))
                        .set("title", "Zoë, \"too\"")
                        .set("likes", 12)
                        .set("price", new BigDecimal("9.90"))
                        .build(),
                Entity.builder(POST.child("Comment", 1)).set("author", ADA).build(),
                Entity.builder(POST.child("Bookmark", 1)).build()));
        console = remote ? Console.start(datastore) : null;
    }

    @AfterEach
    void stop() {
        if (console != null) {
            console.close();
        }
    }

    private Run pipe(String input, String... arguments) {
        return Run.of(remote ? console.uri().toString() : store.url(), input, arguments);
    }

    private Run kindred(String... arguments) {
        return pipe("", arguments);
    }

    @Test
    void importReadsADirectoryAsAnExportFromGoogle() throws IOException {
        // One record with Note(7) of the application "a".
        byte[] entity = HexFormat.of().parseHex("6a0f6a0161720a0b12044e6f746518070c");
        CRC32C checksum = new CRC32C();
        checksum.update(1);
        checksum.update(entity);
        Path shard = Files.write(
                directory.resolve("output-0"),
                ByteBuffer.allocate(64)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putInt(Integer.rotateRight((int) checksum.getValue(), 15) + 0xA282EAD8)
                        .putShort((short) entity.length)
                        .put((byte) 1)
                        .put(entity)
                        .array());
        if (remote) {
            kindred("import", directory.toString()).assertFailed(2, "the store's own URL");
            return;
        }
        assertThat(kindred("import", directory.toString()).err()).contains("application a", "Stored 1 entity.");
        assertThat(datastore.get(Key.of("Note", 7))).isPresent();
        assertThat(kindred("import", shard.toString()).err()).contains("1 were there already");
        kindred("import", directory.toString(), "--kind=Note").assertFailed(2, "name a file");
        Files.delete(shard);
        kindred("import", directory.toString()).assertFailed(2, "holds no export from Google");
    }

    @Test
    void sqlPrintsTablesJsonAndCsv() {
        String posts = "select __key__, title, likes, price, tags from post where likes > ? order by likes desc";
        assertThat(kindred("sql", posts, "--bind=-5")).isEqualTo(new Run(0, """
                __KEY__  TITLE       LIKES  PRICE  TAGS
                -------  ----------  -----  -----  -----------
                Post(2)  Zoë, "too"     12    9.9  null
                Post(1)  =1+1           -3   null  [java, jpa]
                """, "2 rows.\n"));
        assertThat(pipe(
                                "select u.name, c.__id__, c.__id__, true b from comment c join user u on u.__key__ = c.author",
                                "sql",
                                "-",
                                "--format=json",
                                "--set",
                                "sql_mode=postgresql")
                        .output())
                .isEqualTo("{\"name\":\"Ada\\u001B[2J\\nL.\",\"__id__\":1,\"__id___2\":1,\"b\":true}\n");
        assertThat(kindred("sql", "--format=csv", "select title, likes * 1.50 n, tags, price from post where likes < 0")
                        .output())
                .isEqualTo("\"TITLE\",\"N\",\"TAGS\",\"PRICE\"\r\n\"'=1+1\",-4.50,\"[\"\"java\"\",\"\"jpa\"\"]\",\r\n");
        assertThat(kindred("sql", "select count(*) n from post", "--namespace=other", "--format=json")
                        .output())
                .isEqualTo("{\"N\":0}\n");
        assertThat(kindred("sql", "select x from system_range(1, 1500)").output())
                .hasLineCount(1502);
    }

    @Test
    void sqlOnlyReadsAndSaysWhatIsWrong() {
        kindred("sql", "delete from post").assertFailed(2, "only reads");
        kindred("sql", "select nothing from post").assertFailed(2, "\"NOTHING\" not found");
        kindred("sql", "select * from post where likes = ?").assertFailed(2, "1 parameters, but 0 values");
        kindred("sql", "select file_read('" + directory.resolve("any") + "')").assertFailed(2, "cannot reach files");
        assertThat(datastore.get(POST)).isPresent();
    }

    @Test
    void queryPrintsTablesJsonAndPlans() {
        assertThat(kindred("query", "SELECT * FROM Post ORDER BY likes DESC"))
                .isEqualTo(new Run(0, """
                __key__  title       likes  price  tags
                -------  ----------  -----  -----  -----------
                Post(2)  Zoë, "too"     12   9.90
                Post(1)  =1+1           -3         [java, jpa]
                """, "2 results.\n"));
        assertThat(kindred("query", "select * from User").output()).contains("Ada\\u001b[2J\\nL.");
        assertThat(kindred("query", "--format", "json", "SELECT * FROM Post WHERE price = 9.9")
                        .output()
                        .lines()
                        .map(EntityJson::parse))
                .containsExactly(datastore.get(Key.of("Post", 2)).orElseThrow());
        assertThat(kindred("query", "--explain", "SELECT * FROM Post WHERE tags = 'jpa' ORDER BY likes DESC")
                        .output())
                .contains("Results:       1", "Post(tags, likes desc)");
        kindred("query", "SELECT * FROM Post WHERE").assertFailed(2, "character 25");
        kindred("query", "SELECT * FROM post").assertFailed(2, "spells it Post");
    }

    @Test
    void queryBindsTextAndJson() {
        assertThat(kindred(
                                "query",
                                "SELECT __key__ FROM Post WHERE title = :1 AND likes IN :likes AND price = :price",
                                "--bind",
                                "1=Zoë, \"too\"",
                                "--bind-json",
                                "likes=[12,13]",
                                "--bind-json",
                                "price={\"$decimal\":\"9.9\"}")
                        .output())
                .endsWith("-\nPost(2)\n");
        kindred("query", "SELECT * FROM Post WHERE likes = :1", "--bind", "1=many")
                .assertFailed(2, "is no integer");
    }

    @Test
    void csvIsExactInAFileAndCannotSteerATerminal() {
        String[] query = {"query", "--format", "csv", "SELECT * FROM User"};

        assertThat(kindred(query).output()).contains("Ada\u001B[2J\nL.");
        assertThat(Run.onTerminal(store.url(), query).output()).contains("Ada\\u001b[2J\\nL.");
    }

    @Test
    void csvRunsNoFormulaAndImportsAsItWas() {
        String csv = kindred("query", "--format", "csv", "SELECT * FROM Post").output();

        assertThat(csv.lines()).contains("\"Post(1)\",\"'=1+1\",-3,\"[\"\"java\"\",\"\"jpa\"\"]\",");
        assertThat(pipe(csv, "import", "--kind", "Post", "-").err())
                .contains("Stored 0 entities; 2 were there already.");
    }

    @Test
    void getAndPutGoBothWays() {
        String json = kindred("get", "Post(1)").output();
        assertThat(pipe(json.replace("-3", "4"), "put").output()).isEqualTo("Post(1)\n");
        assertThat(kindred("put", "t:Post(?)", "{\"at\":{\"$date\":\"2026-01-31\"}}")
                        .output())
                .startsWith("t:Post(");

        assertThat(datastore.get(POST).orElseThrow().getLong("likes")).isEqualTo(4);
        assertThat(datastore.list(Query.kind("Post").inNamespace("t")))
                .extracting(post -> post.get("at"))
                .containsExactly(LocalDate.of(2026, 1, 31));
        assertThat(kindred("get", ADA.toWebSafe()).output()).startsWith("{\"key\":[\"User\",\"ada\"]");
        kindred("get", "Post(9)").assertFailed(3, "There is no Post(9)");
        kindred("get", "Post 9").assertFailed(2, "is not a key");
        kindred("put", "Post(9)/Comment(5)", "{}").assertFailed(1, "does not exist");
    }

    @Test
    void deleteTakesWhatIsOwnedAndSaysSo() {
        kindred("delete", "--dry-run", "User(ada)").assertFailed(1, "Comment.author refers to it");
        assertThat(kindred("delete", "--dry-run", "Post(1)").output()).isEqualTo("Post(1)\nPost(1)/Comment(1)\n");
        assertThat(datastore.count(Query.anyKind())).isEqualTo(5);

        assertThat(kindred("delete", "Post(1)").err()).isEqualTo("Deleted 2 entities.\n");

        assertThat(datastore.list(Query.anyKind().under(POST)))
                .extracting(Entity::key)
                .containsExactly(POST.child("Bookmark", 1));
        assertThat(kindred("delete", "Post(1)").status()).isEqualTo(3);
    }

    @Test
    void aLocatedEntityIsFoundByTheKeyThatReferencesShow() {
        datastore.declare(List.of(KindSchema.of("Note").ownedBy("Post").locatedById()));
        Key note = datastore.put(
                Entity.builder(POST.child("Note", 3)).set("text", "here").build());

        assertThat(kindred("get", "Note(3)").output()).contains("here");
        assertThat(kindred("delete", "Note(3)").err()).startsWith("Deleted 1 ");

        assertThat(datastore.get(note)).isEmpty();
    }

    @Test
    void misspeltNamesGetAHint() {
        String kinds = "The store has no kind Pots. The nearest names are: Post";
        assertThat(kindred("query", "SELECT * FROM Pots").err()).contains("0 results.", kinds);
        assertThat(kindred("query", "--explain", "SELECT * FROM Pots").err()).startsWith(kinds);
        Run query = kindred("query", "--format=json", "SELECT * FROM Post WHERE titel = 'a' ORDER BY lieks");
        assertThat(query.output()).isEmpty();
        assertThat(query.err()).contains("titel. The nearest names are: title", "lieks. The nearest names are: likes");
        assertThat(kindred("query", "SELECT * FROM Post WHERE title = 'a' ORDER BY __key__")
                        .err())
                .isEqualTo("0 results.\n");

        kindred("get", "Pots(1)").assertFailed(3, "There is no Pots(1).", kinds);
        kindred("get", "post(1)").assertFailed(3, "spells it Post");
        assertThat(kindred("get", "Post(9)").err()).isEqualTo("kindred: There is no Post(9).\n");
        assertThat(kindred("delete", "Pots(1)").err()).contains("Deleted 0 entities.", kinds);

        Index later = Index.of("Post", Sort.asc("later"), Sort.asc("likes"));
        kindred("indexes", "build", "Pots(title, likes)").assertFailed(2, "Nothing was built", kinds);
        kindred("indexes", "build", "Post(later, likes)").assertFailed(2, "a property later", "--anyway");
        assertThat(datastore.indexes()).extracting(IndexStatus::index).doesNotContain(later);
        kindred("indexes", "build", "--anyway", "Post(later, likes)").output();
        assertThat(datastore.indexes()).extracting(IndexStatus::index).contains(later);
    }

    @Test
    void kindsIndexesAndCheck() {
        assertThat(kindred("kinds").output()).containsPattern("Post +2 +\\d+ B +\\d+ B");

        kindred("query", "--set", "background_writes=true", "SELECT * FROM Post WHERE tags = 'jpa' ORDER BY likes DESC")
                .output();
        assertThat(kindred("indexes", "suggest").output()).contains("Post(tags, likes desc)");
        kindred("indexes", "build", "--suggested", "unique User(name)").output();
        assertThat(kindred("indexes").output())
                .containsPattern("Post\\(tags, likes desc\\) +ready")
                .containsPattern("unique User\\(name\\) +ready .*enforces");
        kindred("indexes", "drop", "Post(tags,likes DESC)").output();
        kindred("indexes", "drop", "Post(likes)").assertFailed(2, "There is no index");
        datastore.awaitIndexes();

        assertThat(datastore.kinds())
                .flatExtracting(KindSchema::indexes)
                .extracting(Index::kind)
                .containsExactly("Comment", "User");
        assertThat(kindred("check").err()).isEqualTo("Checked 5 entities: no problems.\n");
        datastore.deleteWithoutCascade(List.of(POST));
        Run check = kindred("check", "--repair");
        assertThat(check.out()).startsWith("BROKEN_REFERENCE: ");
        assertThat(check.status()).isEqualTo(4);
    }

    @Test
    void anExportMovesToAnotherStoreAndBack() throws IOException {
        Path file = directory.resolve("backup.jsonl");
        String other = "kindred:file:" + directory.resolve("other");

        kindred("export", file.toString()).output();
        Run.of(other, "", "import", file.toString()).output();

        assertThat(Run.of(other, "", "export").output())
                .isEqualTo(Files.readString(file))
                .isEqualTo(kindred("export").output());
        kindred("export", file.toString()).assertFailed(2, "--overwrite");
        datastore.put(Entity.builder(ADA).build());
        kindred("import", file.toString()).assertFailed(1, "User(\"ada\") exists already");
        assertThat(kindred("import", "--overwrite", file.toString()).err())
                .isEqualTo("Stored 1 entity; 4 were there already.\n");
        pipe(Files.readString(file).substring(0, 300), "import", "-").assertFailed(2, "cut short");
    }

    @Test
    void importTakesItsOptions() {
        String csv = "ID;Zip & more;Day\n7;00123;01/02/2026\n";

        pipe(
                        csv,
                        "import",
                        "-",
                        "--kind",
                        "Place",
                        "--key",
                        "id",
                        "--types",
                        "Zip & more=integer",
                        "--date-format",
                        "dd/MM/yyyy",
                        "--namespace",
                        "n")
                .output();

        Key key = Key.of("Place", 7).inNamespace("n");
        assertThat(datastore.get(key))
                .contains(Entity.builder(key)
                        .set("Zip & more", 123)
                        .set("Day", LocalDate.of(2026, 2, 1))
                        .build());
        pipe(csv, "import", "-").assertFailed(2, "--kind");
    }

    @Test
    void aSeedFileInAnotherFormIsToldFromRows() {
        String seed = "{\"key\": \"Note(1)\", \"properties\": {\"n\": 3}}";
        pipe(seed, "import", "-", "--kind=Note").assertFailed(2, "without --kind");
        pipe("[\n " + seed + "]", "import", "-", "--kind=Note").assertFailed(2, "not in an array");
        pipe("[" + seed + "]", "import", "-").assertFailed(2, "not in an array");
        pipe(seed.replace("3", "NaN"), "import", "-").assertFailed(2, "write NaN as {\"$double\":\"NaN\"}. ");
        assertThat(datastore.count(Query.kind("Note"))).isZero();
    }

    @Test
    void aChangeRaisesTheVersionOfAMapper() {
        datastore.declare(List.of(KindSchema.of("Page").withNote(MapperRules.VERSION, "v")));
        kindred("put", "Page(1)", "{\"text\":\"a\",\"v\":4}").output();
        String stale = kindred("get", "Page(1)").output();

        pipe(stale, "put").output();
        assertThat(kindred("get", "Page(1)").output()).isEqualTo(stale);
        pipe(stale.replace("\"a\"", "\"b\""), "put").output();
        pipe(stale, "put").output();
        pipe(stale, "put").output();
        assertThat(kindred("get", "Page(1)").output()).contains("\"a\"", "\"v\":6");
        for (int run = 0; run < 2; run++) {
            pipe("id,text\n1,c\n", "import", "--kind", "Page", "--key", "id", "--overwrite", "-")
                    .output();
            assertThat(kindred("get", "Page(1)").output()).contains("\"c\"", "\"v\":7");
        }
    }

    @Test
    void jsonCannotSteerATerminal() {
        Entity entity =
                Entity.builder(Key.of("T", 1)).set("t", "\u009B2J\u202E").build();
        datastore.put(entity);

        String json = kindred("get", "T(1)").output();

        assertThat(json).doesNotContain("\u009B", "\u202E");
        assertThat(EntityJson.parse(json)).isEqualTo(entity);
    }

    @Test
    void aRefusedImportCreatesNoStore() {
        String url = "kindred:file:" + directory.resolve("new");

        Run.of(url, "a,b\n01/02/2026,x\n", "import", "--kind", "P", "-").assertFailed(2, "Nothing was stored");
        Run.of(url, "", "kinds").assertFailed(1, "There is no store");

        Run.of(url, "{\"schema\":{\"kind\":\"P\"}}", "import", "-").output();
        Run.of(url, "", "kinds").output();
    }

    @Test
    void putNamesAWrongEncoding() {
        Run.of(store.url(), new byte[] {(byte) 0xE9, '\n'}, "put").assertFailed(1, "not UTF-8");
    }
}
