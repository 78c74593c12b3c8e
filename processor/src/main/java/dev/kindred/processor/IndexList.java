package dev.kindred.processor;

import dev.kindred.internal.rules.DeclaredIndex;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.Filer;
import javax.tools.StandardLocation;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** The composite indexes that the entities declare, in App Engine's format. */
final class IndexList {
    static final String RESOURCE = "META-INF/kindred/datastore-indexes.xml";

    private final Set<Composite> composites = new LinkedHashSet<>();

    private record Composite(String kind, boolean byAncestor, List<Sorted> properties) {}

    private record Sorted(String property, boolean descending) {}

    /** Reads the indexes, and adds their mistakes to the model's. */
    IndexList(SourceModel model) {
        IndexTargets targets = new IndexTargets(model);
        for (SourceEntity entity : model.entities()) {
            for (DeclaredIndex<String> index : DeclaredIndex.of(
                    entity.label,
                    SourceAnnotations.of(entity.type),
                    targets.of(entity),
                    model.knowsColumnsOf(entity) ? model.at(entity.type) : mistake -> {})) {
                List<Sorted> sorts = index.sorts().stream()
                        .map(part -> new Sorted(part.target().attribute(), part.descending()))
                        .toList();
                // Each property has an index of its own anyway, and App Engine has none that ignores case.

                if (sorts.size() > (index.byAncestor() ? 0 : 1)
                        && index.parts().stream().noneMatch(DeclaredIndex.IndexPart::ignoresCase)) {
                    composites.add(new Composite(entity.kind(), index.byAncestor(), sorts));
                }
            }
        }
    }

    void write(Filer filer) throws IOException, XMLStreamException {
        try (OutputStream out = filer.createResource(StandardLocation.CLASS_OUTPUT, "", RESOURCE)
                .openOutputStream()) {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out, "UTF-8");
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeCharacters("\n");
            xml.writeStartElement("datastore-indexes");
            xml.writeAttribute("autoGenerate", "true");
            for (Composite composite : composites) {
                write(xml, composite);
            }
            xml.writeCharacters("\n");
            xml.writeEndElement();
            xml.writeCharacters("\n");
            xml.close();
        }
    }

    private static void write(XMLStreamWriter xml, Composite composite) throws XMLStreamException {
        xml.writeCharacters("\n  ");
        xml.writeStartElement("datastore-index");
        xml.writeAttribute("kind", composite.kind());
        xml.writeAttribute("ancestor", Boolean.toString(composite.byAncestor()));
        xml.writeAttribute("source", "manual");
        for (Sorted sorted : composite.properties()) {
            xml.writeCharacters("\n    ");
            xml.writeEmptyElement("property");
            xml.writeAttribute("name", sorted.property());
            xml.writeAttribute("direction", sorted.descending() ? "desc" : "asc");
        }
        xml.writeCharacters("\n  ");
        xml.writeEndElement();
    }
}
