package dev.kindred.appengine.services.internal.mail;

import com.google.appengine.api.mail.MailServicePb.MailHeader;
import com.google.appengine.api.mail.MailServicePb.MailMessage;
import com.google.appengine.api.mail.MailServicePb.MailServiceError.ErrorCode;
import com.google.apphosting.api.ApiProxy;
import java.io.IOException;
import java.net.IDN;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.james.mime4j.codec.DecodeMonitor;
import org.apache.james.mime4j.codec.DecoderUtil;
import org.apache.james.mime4j.codec.EncoderUtil;
import org.apache.james.mime4j.dom.Message;
import org.apache.james.mime4j.dom.address.Mailbox;
import org.apache.james.mime4j.field.address.LenientAddressParser;
import org.apache.james.mime4j.message.DefaultMessageWriter;
import org.apache.james.mime4j.stream.RawField;

/** A message as SMTP takes it: the addresses of its envelope, and its text in MIME. */
record Letter(String sender, List<String> recipients, byte[] content) {
    /** Those that App Engine lets an application set. */
    private static final Pattern HEADER = Pattern.compile(
            "(?i)Auto-Submitted|In-Reply-To|List-Id|List-Unsubscribe(-Post)?|On-Behalf-Of|References|Resent-(Date|From|To)");

    private static final Pattern ADDRESS = Pattern.compile("([!-~&&[^<>@\"]]+)@([^\\s\\p{Cntrl}<>@]+)");

    static Letter of(MailMessage message) throws IOException {
        List<Mailbox> from = mailboxes(List.of(message.getSender()));
        List<Mailbox> to = mailboxes(message.getToList());
        List<Mailbox> cc = mailboxes(message.getCcList());
        List<String> recipients = Stream.of(to, cc, mailboxes(message.getBccList()))
                .flatMap(List::stream)
                .map(Mailbox::getAddress)
                .distinct()
                .toList();
        if (from.size() != 1 || recipients.isEmpty()) {
            throw refusal(ErrorCode.BAD_REQUEST, "A message needs one sender and at least one recipient.");
        }
        Message.Builder mime = Message.Builder.of()
                .setFrom(from)
                .setTo(to)
                .setCc(cc)
                .setReplyTo(mailboxes(List.of(message.getReplyTo())))
                .setSubject(oneLine(message.getSubject()))
                .setDate(Date.from(Instant.now()))
                .generateMessageId(from.get(0).getDomain());
        for (MailHeader header : message.getHeaderList()) {
            if (!HEADER.matcher(header.getName()).matches()) {
                throw refusal(ErrorCode.INVALID_HEADER_NAME, header.getName());
            }
            mime.addField(new RawField(
                    header.getName(),
                    EncoderUtil.encodeIfNecessary(oneLine(header.getValue()), EncoderUtil.Usage.TEXT_TOKEN, 0)));
        }
        MimeBodies.add(message, mime);
        return new Letter(from.get(0).getAddress(), recipients, DefaultMessageWriter.asBytes(mime.build()));
    }

    /** A line break would let a user's text begin a header of its own. */
    static String oneLine(String text) {
        return text.replaceAll("\\p{Cntrl}+", " ");
    }

    private static List<Mailbox> mailboxes(List<String> lists) {
        List<Mailbox> mailboxes = new ArrayList<>();
        for (String list : lists) {
            String unfolded = list.strip().replaceAll("\r\n[ \t]", " ");
            try {
                if (!unfolded.equals(oneLine(unfolded))) {
                    throw new IllegalArgumentException("it has a line break");
                }
                LenientAddressParser.DEFAULT
                        .parseAddressList(unfolded)
                        .flatten()
                        .forEach(read -> mailboxes.add(checked(read)));
            } catch (IllegalArgumentException e) {
                throw refusal(ErrorCode.BAD_REQUEST, "'" + oneLine(list) + "' is no address: " + e.getMessage());
            }
        }
        return mailboxes;
    }

    private static Mailbox checked(Mailbox read) {
        Matcher parts = ADDRESS.matcher(read.getAddress());
        if (!parts.matches()) {
            throw new IllegalArgumentException("it must have the form name@example.com");
        }
        String name = read.getName() == null
                ? null
                : oneLine(DecoderUtil.decodeEncodedWords(read.getName(), DecodeMonitor.SILENT));
        return new Mailbox(name, parts.group(1), IDN.toASCII(parts.group(2)));
    }

    static ApiProxy.ApplicationException refusal(ErrorCode code, String detail) {
        return new ApiProxy.ApplicationException(code.getNumber(), detail);
    }
}
