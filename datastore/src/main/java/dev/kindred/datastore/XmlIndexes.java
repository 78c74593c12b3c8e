package dev.kindred.datastore;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads datastore-indexes.xml. A document type is refused, and with it every entity. */
final class XmlIndexes extends DefaultHandler {
    private static final List<String> LEVELS = List.of("datastore-indexes", "datastore-index", "property");

    private final List<Index> indexes = new ArrayList<>();
    private final List<Sort> columns = new ArrayList<>();
    private final Deque<IndexFields> open = new ArrayDeque<>();
    private boolean autoGenerate;
    private @Nullable Locator locator;

    private XmlIndexes() {}

    static IndexFile parse(byte[] content) throws IOException {
        XmlIndexes handler = new XmlIndexes();
        try {
            SAXParserFactory factory = SAXParserFactory.newDefaultNSInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.newSAXParser().parse(new ByteArrayInputStream(content), handler);
        } catch (SAXParseException e) {
            throw new IllegalArgumentException("line " + e.getLineNumber() + ": " + e.getMessage(), e);
        } catch (SAXException | ParserConfigurationException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        return new IndexFile(handler.indexes, handler.autoGenerate);
    }

    @Override
    public void setDocumentLocator(Locator given) {
        locator = given;
    }

    @Override
    public void startElement(String uri, String name, String qualifiedName, Attributes attributes) {
        Map<String, String> fields = new HashMap<>();
        for (int i = 0; i < attributes.getLength(); i++) {
            // Those of another namespace say where the schema is.
            if (attributes.getURI(i).isEmpty()) {
                fields.put(attributes.getLocalName(i), attributes.getValue(i));
            }
        }
        IndexFields element = new IndexFields(
                "<" + name + "> in line " + requireNonNull(locator).getLineNumber(), fields);
        if (LEVELS.indexOf(name) != open.size()) {
            throw element.fault("is out of place; the elements nest as " + String.join(" > ", LEVELS));
        }
        open.push(element);
    }

    @Override
    public void endElement(String uri, String name, String qualifiedName) {
        IndexFields element = open.pop();
        switch (open.size()) {
            case 0 -> autoGenerate = element.only("autoGenerate").flag("autoGenerate", true);
            case 1 -> {
                element.only("kind", "ancestor", "source").asIndex(columns).ifPresent(indexes::add);
                columns.clear();
            }
            default -> columns.add(element.asColumn());
        }
    }
}
