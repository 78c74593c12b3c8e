package dev.kindred.cli.internal.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.testing.Backend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** Files as pandas, R, spreadsheets and databases write them. In the tables below, ~ ends a line and → is a tab. */
class ForeignFilesTest {
    private final Datastore datastore = Backend.MEMORY.create().open();

    @TempDir
    Path directory;

    private void load(String content, @Nullable String options) throws IOException {
        Import.run(
                datastore,
                Files.writeString(
                        directory.resolve("rows"), content.replace('~', '\n').replace('→', '\t') + "\n"),
                CommandLine.populateCommand(
                        new ImportOptions(),
                        ("--kind P " + Objects.toString(options, "")).strip().split(" ")),
                done -> {});
    }

    private String stored() {
        return datastore.list(Query.kind("P")).stream()
                .map(entity -> EntityJson.format(entity).replaceFirst(".*?\"properties\":(.*)}", "$1"))
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            v~.5~-.25                            | | {"v":0.5} {"v":-0.25}
            n;v~a;,5                             | | {"n":"a","v":0.5}
            v~1e+05~inf~-Inf~NaN                 | | {"v":100000.0} {"v":{"$double":"Infinity"}} {"v":{"$double":"-Infinity"}} {"v":{"$double":"NaN"}}
            ,v~0,a~1,b                           | | {"v":"a"} {"v":"b"}
            ,v~0,a~7,b                           | | {"index":0,"v":"a"} {"index":7,"v":"b"}
            ,v~x,a~y,b                           | --key index | {"v":"a"} {"v":"b"}
            ,n,v~,a,1                            | | {"n":"a","v":1}
            "","s","v"~"1","NA",NA~"2",NA,2      | | {"s":"NA"} {"v":2}
            "s"→"v"~"x"→"a"→1~"y"→"b"→2          | | {"index":"x","s":"a","v":1} {"index":"y","s":"b","v":2}
            s,v~a,NA~b,2                         | | {"s":"a"} {"s":"b","v":2}
            s,v~NA,1~DE,2                        | | {"s":"NA","v":1} {"s":"DE","v":2}
            s,v~NA,NA~DE,2                       | --types s=string | {"s":"NA"} {"s":"DE","v":2}
            s,v~NA,NA~DE,2                       | --null NA | {} {"s":"DE","v":2}
            s→v~NULL→1~b→NULL                    | | {"v":1} {"s":"b"}
            n→v→s~a→\\N→\\N~b→2→                 | | {"n":"a"} {"n":"b","v":2,"s":""}
            a\\tb\\nc→\\N~\\\\N→2~\\.            | --columns s,v | {"s":"a\\tb\\nc"} {"s":"\\\\N","v":2}
            a\\→b\\~c\\0→\\N~d→2                 | --columns s,v | {"s":"a\\tb\\nc\\u0000"} {"s":"d","v":2}
            "a \\"b\\", c",\\N~"\\\\N",2         | --columns s,v | {"s":"a \\"b\\", c"} {"s":"\\\\N","v":2}
            s→v~C:\\temp\\new→1                  | | {"s":"C:\\\\temp\\\\new","v":1}
            s→v~a\\nb→1                          | --escapes false | {"s":"a\\\\nb","v":1}
            s→v~"Big" one→1~5" disk→2~"x"→3      | | {"s":"\\"Big\\" one","v":1} {"s":"5\\" disk","v":2} {"s":"\\"x\\"","v":3}
            s→v~"open→1~5"→2                     | | {"s":"\\"open","v":1} {"s":"5\\"","v":2}
            s→v~"a ""b""~c"→1                    | | {"s":"a \\"b\\"\\nc","v":1}
            a,b~t,f~f,f                          | | {"a":true,"b":"f"} {"a":false,"b":"f"}
            d~1/15/2024 12:30 AM~2/3/2024 1:05:09 pm | | {"d":{"$datetime":"2024-01-15T00:30"}} {"d":{"$datetime":"2024-02-03T13:05:09"}}
            d~2/3/2024 12:05 PM                  | --date-format M/d/yyyy | {"d":{"$datetime":"2024-02-03T12:05"}}
            a,b~9:30 PM,2:15~09:30:00,3:10       | | {"a":{"$time":"21:30"},"b":"2:15"} {"a":{"$time":"09:30"},"b":"3:10"}
            d~2024-01-15 09:30:00.25+00~2024-01-15 09:30:00 UTC | | {"d":{"$instant":"2024-01-15T09:30:00.250Z"}} {"d":{"$instant":"2024-01-15T09:30:00Z"}}
            d~2024-01-15 09:30:00.0000000 +05:30 | | {"d":{"$offsetdatetime":"2024-01-15T09:30+05:30"}}
            n,d~a,0000-00-00 00:00:00~b,2024-01-15 09:30:00 | | {"n":"a"} {"n":"b","d":{"$datetime":"2024-01-15T09:30"}}
            a→b→c~\\\\x4869→1 day 02:00:00→{1,NULL}~\\N→-01:30:00→{} | --types a=bytes,b=duration,c=integer[] | {"a":{"$bytes":"SGk="},"b":{"$duration":"PT26H"},"c":[1,null]} {"b":{"$duration":"PT-1H-30M"},"c":[]}
            d~45306.3958333333~2024-01-16        | --date-format excel --types d=datetime | {"d":{"$datetime":"2024-01-15T09:30"}} {"d":{"$datetime":"2024-01-16T00:00"}}
            {"a":NaN}~{"a":1}                    | | {"a":{"$double":"NaN"}} {"a":1.0}
            v~1.200~3.000                        | | {"v":{"$decimal":"1.200"}} {"v":{"$decimal":"3.000"}}
            s→v~"Hi"→\\N~there→1                 | | {"s":"\\"Hi\\""} {"s":"there","v":1}
            s→v~"Hi"→\\N~"there"→1               | | {"s":"Hi"} {"s":"there","v":1}
            a→b→c~\\0→1e20→\\N                   | | {"a":false,"b":1.0E20}
            salary~45306                         | | {"salary":45306}
            _id~ObjectId(65a4f0c2e4b0a1b2c3d4e5f6) | | {"_id":"65a4f0c2e4b0a1b2c3d4e5f6"}
            {"_id":{"$oid":"65a4"},"a":{"$date":"2024-01-15T09:30:00Z"},"b":[{"c":{"$date":{"$numberLong":"-1000"}}}]} | --key _id | {"a":{"$instant":"2024-01-15T09:30:00Z"},"b":[{"c":{"$instant":"1969-12-31T23:59:59Z"}}]}
            {"a":{"$numberInt":"1"},"b":{"c":{"$numberDecimal":"1.5"}}}~{"a":{"$numberDouble":"NaN"}} | | {"a":1.0,"b":{"c":{"$decimal":"1.5"}}} {"a":{"$double":"NaN"}}
            {"a":{"$binary":{"base64":"AAAAAAAAAAAAAAAAAAAAAQ==","subType":"04"}},"b":{"$binary":"SGk=","$type":"00"}} | | {"a":{"$uuid":"00000000-0000-0000-0000-000000000001"},"b":{"$bytes":"SGk="}}
            {"a":{"$date":"2024-01-14T23:00:00Z"}} | --types a=date --zone Europe/Paris | {"a":{"$date":"2024-01-15"}}
            {"a":[[1,2.5],[]],"b":{"c":[[[1]]]}} | | {"a":[{"values":[1.0,2.5]},{"values":[]}],"b":{"c":[{"values":[{"values":[1]}]}]}}
            """)
    void loadsAsItWasMeant(String content, @Nullable String options, String expected) throws IOException {
        load(content, options);
        assertThat(stored()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            n,Order Date~a,45306          | | Line 2: '45306' in column 'Order Date' may be a spreadsheet's number for a date
            {"createdAt":45306.5}         | | --date-format excel --types 'createdAt=datetime'
            d~2024-01-15~45306            | | Line 3: '45306'
            d~45306                       | --types d=date | give --date-format excel
            n,v~,$~a,1                    | | Line 2: '$' in column 'v'
            v~3~1.200                     | | Line 3: '1.200' in column 'v' can be read in two ways
            d~15-JAN-24                   | | Line 2: '15-JAN-24'
            d~1/15/2024 13:30 PM          | | Line 2: '1/15/2024 13:30 PM'
            s,v~NA,NA~DE,2                | | Line 2: 'NA' in column 's' may be text or stand for no value
            s,v~a,1~NULL,2                | | Line 3: 'NULL' in column 's' may be text or stand for no value
            s→v~a→1~a\\nb→1               | | Line 3: A backslash here may be an escape
            a→\\N~b→c                     | | Name them with --columns
            s→v~"a,b"→1~c→"cut            | | Line 3: A quote is not closed
            {"a":{"$date":"soon"}}        | | Line 1: Column 'a': 'soon' is no instant
            -- MySQL dump 10.13~--        | | This is an SQL script
            """)
    void whatIsInDoubtIsRefused(String content, @Nullable String options, String message) {
        assertThatThrownBy(() -> load(content, options)).hasMessageContaining(message);
        assertThat(stored()).isEmpty();
    }

    @Test
    void aForeignKeyFillsADeclaredReferenceWithTheTargetsSortOfKey() throws IOException {
        datastore.declare(
                List.of(KindSchema.of("P").withReference("owner", "Owner").withDefaultWhenMissing("rank", 1L)));
        datastore.put(Entity.builder(Key.of("Owner", "7")).build());

        load("owner_id→rank~7→\\N", "");

        assertThat(stored()).isEqualTo("{\"owner\":{\"$key\":[\"Owner\",\"7\"]},\"rank\":null}");
    }
}
