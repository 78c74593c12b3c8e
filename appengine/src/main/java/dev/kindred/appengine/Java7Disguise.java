package dev.kindred.appengine;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Takes out of a class what Java 7's format lacks, and later puts it back. Each instruction that is too new gives way to a
 * numbered call. The disguised class is never run.
 */
final class Java7Disguise {
    private static final String STAND_IN = "dev/kindred/StandIn";

    private final ClassNode original;
    private final List<AbstractInsnNode> hidden = new ArrayList<>();

    Java7Disguise(ClassNode original) {
        this.original = original;
    }

    String name() {
        return original.name;
    }

    /** Changes a copy of the original. */
    ClassNode disguise(ClassNode copy) {
        copyNewParts(new ClassNode(), copy);
        copy.version = Opcodes.V1_7;
        for (MethodNode method : copy.methods) {
            method.visibleLocalVariableAnnotations = null;
            method.invisibleLocalVariableAnnotations = null;
            method.tryCatchBlocks.forEach(block -> {
                block.visibleTypeAnnotations = null;
                block.invisibleTypeAnnotations = null;
            });
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                instruction.visibleTypeAnnotations = null;
                instruction.invisibleTypeAnnotations = null;
                if (instruction instanceof InvokeDynamicInsnNode
                        || (instruction instanceof MethodInsnNode call
                                && call.itf
                                && call.getOpcode() != Opcodes.INVOKEINTERFACE)) {
                    method.instructions.set(
                            instruction,
                            new MethodInsnNode(Opcodes.INVOKESTATIC, STAND_IN, String.valueOf(hidden.size()), "()V"));
                    hidden.add(instruction);
                }
            }
        }
        return copy;
    }

    /** Changes what has become of the disguised class. */
    ClassNode reveal(ClassNode enhanced) {
        copyNewParts(original, enhanced);
        for (MethodNode method : enhanced.methods) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (instruction instanceof MethodInsnNode call && call.owner.equals(STAND_IN)) {
                    method.instructions.set(
                            call, hidden.get(Integer.parseInt(call.name)).clone(Map.of()));
                }
            }
        }
        return enhanced;
    }

    private static void copyNewParts(ClassNode from, ClassNode to) {
        to.version = from.version;
        to.nestHostClass = from.nestHostClass;
        to.nestMembers = from.nestMembers;
        to.permittedSubclasses = from.permittedSubclasses;
        to.visibleTypeAnnotations = from.visibleTypeAnnotations;
        to.invisibleTypeAnnotations = from.invisibleTypeAnnotations;
        for (FieldNode field : to.fields) {
            FieldNode source = from.fields.stream()
                    .filter(each -> each.name.equals(field.name))
                    .findFirst()
                    .orElseGet(() -> new FieldNode(0, field.name, field.desc, null, null));
            field.visibleTypeAnnotations = source.visibleTypeAnnotations;
            field.invisibleTypeAnnotations = source.invisibleTypeAnnotations;
        }
        for (MethodNode method : to.methods) {
            MethodNode source = from.methods.stream()
                    .filter(each -> each.name.equals(method.name) && each.desc.equals(method.desc))
                    .findFirst()
                    .orElseGet(MethodNode::new);
            method.parameters = source.parameters;
            method.visibleTypeAnnotations = source.visibleTypeAnnotations;
            method.invisibleTypeAnnotations = source.invisibleTypeAnnotations;
        }
    }
}
