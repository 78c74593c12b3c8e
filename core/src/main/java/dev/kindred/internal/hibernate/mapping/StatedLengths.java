package dev.kindred.internal.hibernate.mapping;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.utility.OpenedClassReader;
import org.hibernate.models.spi.AnnotationTarget;
import org.hibernate.models.spi.ClassDetails;
import org.hibernate.models.spi.MemberDetails;
import org.jspecify.annotations.Nullable;

/** Tells {@code length = 255} from the annotation's default. Reflection cannot, so it reads the class file. */
final class StatedLengths {
    private static final int API = OpenedClassReader.ASM_API;

    /** For each annotation that states a length: its member, a space, and its type or the name of its override. */
    private static final ClassValue<Set<String>> PLACES = new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
            return read(type);
        }
    };

    private StatedLengths() {}

    static boolean on(Annotations attribute, Class<? extends Annotation> type) {
        return attribute.targets().stream()
                .anyMatch(member -> has(member, "L" + type.getName().replace('.', '/') + ";"));
    }

    static boolean inOverride(AnnotationTarget target, String name) {
        return has(target, name);
    }

    private static boolean has(AnnotationTarget target, String place) {
        return target instanceof MemberDetails member
                ? PLACES.get(member.getDeclaringType().toJavaClass()).contains(member.getName() + " " + place)
                : PLACES.get(((ClassDetails) target).toJavaClass()).contains(" " + place);
    }

    private static Set<String> read(Class<?> type) {
        try (InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            byte[] bytes = file == null ? new byte[0] : file.readAllBytes();
            Set<String> places = new HashSet<>();
            if (new String(bytes, StandardCharsets.ISO_8859_1).contains("length")) {
                OpenedClassReader.of(bytes, true).accept(new Members(places), ClassReader.SKIP_CODE);
            }
            return places;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Members extends ClassVisitor {
        private final Set<String> places;

        Members(Set<String> places) {
            super(API);
            this.places = places;
        }

        @Override
        public AnnotationVisitor visitAnnotation(String type, boolean visible) {
            return new Values(places, "", type, null);
        }

        @Override
        public FieldVisitor visitField(int access, String name, String type, String signature, Object value) {
            return new FieldVisitor(API) {
                @Override
                public AnnotationVisitor visitAnnotation(String annotation, boolean visible) {
                    return new Values(places, name, annotation, null);
                }
            };
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
            return new MethodVisitor(API) {
                @Override
                public AnnotationVisitor visitAnnotation(String annotation, boolean visible) {
                    return new Values(places, name, annotation, null);
                }
            };
        }
    }

    /** The members of one annotation, in any order. */
    private static final class Values extends AnnotationVisitor {
        private final Set<String> places;
        private final String member;
        private final String type;
        private final @Nullable Values outer;
        private String name = "";
        private boolean innerStatesLength;

        Values(Set<String> places, String member, String type, @Nullable Values outer) {
            super(API);
            this.places = places;
            this.member = member;
            this.type = type;
            this.outer = outer;
        }

        @Override
        public void visit(@Nullable String key, Object value) {
            if ("name".equals(key)) {
                name = value.toString();
            } else if ("length".equals(key) && outer == null) {
                places.add(member + " " + type);
            } else if ("length".equals(key) && outer != null) {
                outer.innerStatesLength = true;
            }
        }

        @Override
        public AnnotationVisitor visitAnnotation(@Nullable String key, String annotation) {
            return new Values(places, member, annotation, this);
        }

        @Override
        public AnnotationVisitor visitArray(String key) {
            return new Values(places, member, type, this);
        }

        @Override
        public void visitEnd() {
            if (innerStatesLength) {
                places.add(member + " " + name);
            }
        }
    }
}
