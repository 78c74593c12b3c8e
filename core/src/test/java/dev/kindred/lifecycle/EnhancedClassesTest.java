package dev.kindred.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.lifecycle.Essays.Essay;
import dev.kindred.lifecycle.Essays.Mark;
import dev.kindred.testing.Scenario;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.hibernate.Hibernate;
import org.hibernate.bytecode.enhance.spi.DefaultEnhancementContext;
import org.hibernate.bytecode.enhance.spi.Enhancer;
import org.hibernate.bytecode.enhance.spi.UnloadedField;
import org.hibernate.bytecode.internal.bytebuddy.BytecodeProviderImpl;
import org.hibernate.engine.spi.PersistentAttributeInterceptable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Classes that Hibernate's enhancer has rewritten, as its build plugins do. */
class EnhancedClassesTest {
    @BeforeAll
    static void enhance() throws Exception {
        Enhancer enhancer = new BytecodeProviderImpl().getEnhancer(new DefaultEnhancementContext() {
            @Override
            public boolean doBiDirectionalAssociationManagement(UnloadedField field) {
                return false;
            }
        });
        for (String name : List.of("Essays$Essay", "Essays$Mark")) {
            try (InputStream plain = Essays.class.getResourceAsStream(name + ".class")) {
                MethodHandles.lookup()
                        .defineClass(
                                enhancer.enhance(Essays.class.getPackageName() + "." + name, plain.readAllBytes()));
            }
        }
    }

    @Test
    void aProxyGivesItsLazyAttributesAndIsFilledWithItsBatch() {
        Scenario.agree(Backend.MEMORY, List.of(Essay.class, Mark.class), story -> {
            story.step(manager -> {
                Essay unmarked = new Essay();
                unmarked.id = 1;
                List.of(new Mark(), unmarked).forEach(manager::persist);
            });
            story.step(manager -> {
                Essay essay = manager.getReference(Essay.class, 0L);
                assertThat((Object) essay).isInstanceOf(PersistentAttributeInterceptable.class);
                story.see(Hibernate.isInitialized(essay), essay.body(), essay.mark() != null);
                essay.setBody("short");
            });
            story.step(manager -> story.see(
                    manager.getReference(Essay.class, 0L).body(),
                    manager.getReference(Essay.class, 1L).mark()));
            story.step(manager -> {
                Essay essay = (Essay) manager.createNativeQuery("select * from Essay where id = 0", Essay.class)
                        .getSingleResult();
                story.see(essay.body(), essay.mark() != null);
            });
            story.step(manager -> {
                List<Essay> batch =
                        List.of(manager.getReference(Essay.class, 0L), manager.getReference(Essay.class, 1L));
                manager.find(Mark.class, 0L);
                story.see(batch.stream().allMatch(Hibernate::isInitialized));
            });
        });
    }
}
