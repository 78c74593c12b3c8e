package dev.kindred.lifecycle;

import jakarta.persistence.Basic;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.OneToOne;
import org.hibernate.annotations.BatchSize;
import org.hibernate.annotations.Fetch;
import org.hibernate.annotations.FetchMode;

/** The classes that {@link EnhancedClassesTest} enhances, so nothing else may load them. */
final class Essays {
    private Essays() {}

    @Entity(name = "Essay")
    @BatchSize(size = 10)
    static class Essay {
        @Id
        long id;

        @Basic(fetch = FetchType.LAZY)
        String body = "long";

        @OneToOne(mappedBy = "essay", fetch = FetchType.LAZY)
        Mark mark;

        String body() {
            return body;
        }

        Mark mark() {
            return mark;
        }

        void setBody(String body) {
            this.body = body;
        }
    }

    @Entity(name = "Mark")
    static class Mark {
        @Id
        long id;

        @OneToOne(cascade = CascadeType.PERSIST)
        @Fetch(FetchMode.SELECT)
        Essay essay = new Essay();
    }
}
