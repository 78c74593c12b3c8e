package dev.kindred.cli.internal.rows;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** JSON objects, one after another or in one array. Numbers are kept exact until their column has its type. */
final class JsonRows implements RowSource {
    private static final ObjectReader READER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_YAML_COMMENTS,
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build()
            .readerFor(Object.class);

    private final TextFile file;
    private final long lastLine;

    JsonRows(TextFile file, ImportOptions options) {
        this.file = file;
        this.lastLine = Objects.requireNonNullElse(options.toLine, Long.MAX_VALUE);
    }

    @Override
    public @Nullable Character delimiter() {
        return null;
    }

    @Override
    public boolean marksNulls() {
        return true;
    }

    @Override
    public void forEach(Consumer<Row> action) throws IOException {
        try (JsonParser in = READER.createParser(file.open())) {
            long line = 1;
            try {
                for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
                    line = in.currentTokenLocation().getLineNr();
                    if (line > lastLine) {
                        return;
                    }
                    boolean outerArray = token == JsonToken.END_ARRAY
                            || (token == JsonToken.START_ARRAY
                                    && in.streamReadContext().getNestingDepth() == 1);
                    if (!outerArray) {
                        file.startRow(line);
                        action.accept(row(READER.readValue(in), line));
                    }
                }
            } catch (JacksonException e) {
                throw RowSource.error(
                        in.streamReadContext().inObject()
                                ? line
                                : in.currentLocation().getLineNr(),
                        "This is not JSON: "
                                + String.valueOf(e.getOriginalMessage())
                                        .replaceFirst("(?s)( \\((start|for|code)|: (enable|maybe)).*", "")
                                        .replace("('", "'")
                                + ".");
            }
        }
    }

    private Row row(@Nullable Object tree, long line) {
        if (!(tree instanceof Map<?, ?> fields)) {
            throw RowSource.error(line, "A row must be a JSON object.");
        }
        List<String> names = new ArrayList<>();
        List<@Nullable Object> cells = new ArrayList<>();
        fields.forEach((name, value) -> {
            names.add(file.checked((String) name, line));
            if (value instanceof String || value instanceof Map || value instanceof List) {
                file.checked(value.toString(), line);
            }
            try {
                cells.add(ExtendedJson.decoded(value));
            } catch (IllegalArgumentException e) {
                throw RowSource.error(line, "Column '" + name + "': " + e.getMessage());
            }
        });
        return new Row(line, names, cells);
    }
}
