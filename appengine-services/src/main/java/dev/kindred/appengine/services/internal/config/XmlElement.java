package dev.kindred.appengine.services.internal.config;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** An element that knows its line, which those of the DOM do not. */
record XmlElement(
        String name, int line, Map<String, String> attributes, StringBuilder text, List<XmlElement> children) {
    private static final int MOST_LEVELS = 20;

    /** Editors add bare document types, so those pass. Nothing outside the file is ever read. */
    static XmlElement read(URL file) {
        Reader reader = new Reader();
        try (InputStream in = file.openStream()) {
            SAXParserFactory factory = SAXParserFactory.newDefaultNSInstance();
            factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
            factory.setFeature("http://xml.org/sax/features/external-general-entities", false);
            factory.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
            factory.newSAXParser().parse(in, reader);
        } catch (SAXParseException e) {
            throw new IllegalArgumentException(file + ": line " + e.getLineNumber() + ": " + e.getMessage(), e);
        } catch (IOException | SAXException | ParserConfigurationException e) {
            throw new IllegalArgumentException(file + " cannot be read: " + e.getMessage(), e);
        }
        return reader.open.element();
    }

    Stream<XmlElement> named(String childName) {
        return children.stream().filter(child -> child.name.equals(childName));
    }

    private static final class Reader extends DefaultHandler {
        final Deque<XmlElement> open = new ArrayDeque<>();
        private @Nullable Locator locator;

        @Override
        public void setDocumentLocator(Locator given) {
            locator = given;
        }

        @Override
        public void startElement(String uri, String name, String qualifiedName, Attributes given) throws SAXException {
            if (open.size() == MOST_LEVELS) {
                throw new SAXParseException("The elements nest too deeply.", locator);
            }
            Map<String, String> attributes = new HashMap<>();
            for (int i = 0; i < given.getLength(); i++) {
                attributes.put(given.getLocalName(i), given.getValue(i));
            }
            open.push(new XmlElement(
                    name, requireNonNull(locator).getLineNumber(), attributes, new StringBuilder(), new ArrayList<>()));
        }

        @Override
        public void characters(char[] characters, int start, int length) {
            open.element().text.append(characters, start, length);
        }

        @Override
        public void skippedEntity(String name) throws SAXException {
            throw new SAXParseException(
                    "The entity '" + name + "' lies outside the file. Write its text here.", locator);
        }

        @Override
        public void endElement(String uri, String name, String qualifiedName) {
            if (open.size() > 1) {
                XmlElement ended = open.pop();
                open.element().children.add(ended);
            }
        }
    }
}
