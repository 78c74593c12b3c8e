package dev.kindred.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.TableCopy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.io.support.SpringFactoriesLoader;

class StoppedImportAnalyzerTest {
    @Test
    void bootShowsTheFindingsInThePlaceOfTheTrace() {
        Exception failure =
                new BeanCreationException("Unable to build", new TableCopy.Stopped("Add @Column.", List.of()));
        // Some of Boot's own analyzers need a running application.
        List<FailureAnalyzer> analyzers = SpringFactoriesLoader.forDefaultResourceLocation()
                .load(FailureAnalyzer.class, (type, name, cause) -> {});

        assertThat(analyzers.stream()
                        .filter(StoppedImportAnalyzer.class::isInstance)
                        .map(analyzer -> analyzer.analyze(failure)))
                .extracting(FailureAnalysis::getDescription)
                .containsExactly("Add @Column.");
    }
}
