package dev.kindred.processor;

import java.io.IOException;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;

/** Reports mistakes in ownership as compile errors, and lists the managed classes for {@code Kindred.open}. */
// "*": the list must also change when the one class that is recompiled has just lost its annotation.
@SupportedAnnotationTypes("*")
public final class KindredProcessor extends AbstractProcessor {
    private final Set<String> compiled = new TreeSet<>();

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        collect(round.getRootElements());
        // Only in the last round do the classes exist that other processors generate.
        if (round.processingOver()) {
            try {
                new OwnershipCheck(processingEnv).run(new EntityList(processingEnv).update(compiled));
            } catch (IOException e) {
                processingEnv
                        .getMessager()
                        .printMessage(Diagnostic.Kind.ERROR, "Cannot update " + EntityList.RESOURCE + ": " + e);
            }
        }
        return false;
    }

    private void collect(Collection<? extends Element> elements) {
        for (TypeElement type : ElementFilter.typesIn(elements)) {
            if (EntityList.isManaged(type)) {
                compiled.add(processingEnv.getElementUtils().getBinaryName(type).toString());
            }
            collect(type.getEnclosedElements());
        }
    }
}
