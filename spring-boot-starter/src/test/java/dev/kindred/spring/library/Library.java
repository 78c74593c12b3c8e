package dev.kindred.spring.library;

import java.util.Optional;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.data.domain.AuditorAware;
import org.springframework.data.jpa.repository.config.EnableJpaAuditing;
import org.springframework.resilience.annotation.EnableResilientMethods;

/** An application that knows nothing of Kindred. */
@SpringBootApplication
@EnableJpaAuditing
@EnableResilientMethods
public class Library {
    @Bean
    AuditorAware<String> auditor() {
        return () -> Optional.of("librarian");
    }
}
