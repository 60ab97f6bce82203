using System;
using System.Globalization;

namespace Moirai
{
    /// <summary>An argument of a call in the story's own language, such as <c>Job.Smith</c> or <c>40%</c>.</summary>
    public sealed unsafe class Code
    {
        readonly string text;

        public Code(string text) => this.text = text ?? throw new ArgumentNullException(nameof(text));

        public override string ToString() => text;

        /// <summary>A value as a story would write it.</summary>
        internal static string Of(object value) => value switch
        {
            null => "null",
            bool truth => truth ? "true" : "false",
            string text => Quote(text),
            float real => Digits(real.ToString("R", CultureInfo.InvariantCulture)),
            double real => Digits(real.ToString("R", CultureInfo.InvariantCulture)),
            Code or Entity or sbyte or byte or short or ushort or int or uint or long or ulong or decimal =>
                Convert.ToString(value, CultureInfo.InvariantCulture),
            _ => throw new ArgumentException($"A call cannot take a {value.GetType().Name}."),
        };

        /// <summary>A story's floats have a point, and no exponent.</summary>
        static string Digits(string real)
        {
            var parts = real.TrimStart('-').Split('E');
            if (!char.IsDigit(parts[0][0])) throw new ArgumentException($"A call cannot take {real}.");
            int point = (parts[0] + ".").IndexOf('.') + (parts.Length > 1 ? int.Parse(parts[1], CultureInfo.InvariantCulture) : 0);
            int zeros = Math.Max(1 - point, 0);
            var digits = (new string('0', zeros) + parts[0].Replace(".", "")).PadRight(zeros + point + 1, '0');
            return (real[0] == '-' ? "-" : "") + digits.Insert(zeros + point, ".");
        }

        static string Quote(string text)
        {
            using var utf8 = new Utf8();
            Native.Text quoted;
            Native.Check(Native.moirai_quote(utf8.Of(text, nameof(text)), &quoted));
            return quoted.ToString();
        }
    }
}
