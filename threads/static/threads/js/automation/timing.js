/** Between a schedule's `at` or `cron` and the choices of the form. */
import { config } from "../base/config.js";
import { fill, gettext } from "../base/i18n.js";

export const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

const WEEKDAY = new Intl.DateTimeFormat(config.language, { weekday: "long", timeZone: "UTC" });
const CLOCK = new Intl.DateTimeFormat(config.language, { timeStyle: "short", timeZone: "UTC" });
const MOMENT = new Intl.DateTimeFormat(config.language, { dateStyle: "medium", timeStyle: "short" });

/** By cron's numbers, from Sunday, as 1 January 2023 was. */
export const WEEKDAYS = Array.from({ length: 7 }, (_, day) => WEEKDAY.format(Date.UTC(2023, 0, 1 + day)));

export const REPEATS = {
  once: gettext("Once"),
  hourly: gettext("Every hour"),
  daily: gettext("Every day"),
  weekdays: gettext("Weekdays"),
  weekly: gettext("Every week"),
  monthly: gettext("Every month"),
  cron: gettext("By a cron expression"),
};

export const momentOf = (time) => MOMENT.format(new Date(time));

const twoDigits = (number) => String(number).padStart(2, "0");

/** As `<input type="datetime-local">` takes it. Swedish writes dates in that order. */
const onTheClocks = (time, timeZone) =>
  new Date(time).toLocaleString("sv", { timeZone, dateStyle: "short", timeStyle: "short" }).replace(" ", "T");

export function choicesOf({ at = null, cron = "0 9 * * 1-5", timezone = null }) {
  const choices = { repeat: "cron", at: "", time: "09:00", weekday: "1", day: "1", cron: cron ?? "", timezone: timezone ?? OWN_ZONE };
  if (at) return { ...choices, repeat: "once", at: onTheClocks(at, choices.timezone) };
  if (cron === "0 * * * *") return { ...choices, repeat: "hourly" };
  const [, minute, hour, day, weekday] = cron.match(/^(\d\d?) (\d\d?) (\*|[1-9]|1\d|2[0-8]|L) \* (\*|1-5|[0-6])$/) ?? [];
  if (!minute || (day !== "*" && weekday !== "*")) return choices;
  const timed = { ...choices, time: `${twoDigits(hour)}:${twoDigits(minute)}` };
  if (day !== "*") return { ...timed, repeat: "monthly", day };
  if (weekday.length > 1) return { ...timed, repeat: "weekdays" };
  return weekday === "*" ? { ...timed, repeat: "daily" } : { ...timed, repeat: "weekly", weekday };
}

/** @param {Record<string, string>} choices */
export function timingOf({ repeat, at, time, weekday, day, cron, timezone }) {
  if (repeat === "once") return { at, timezone };
  const clock = time.split(":").map(Number).reverse().join(" ");
  const crons = { hourly: "0 * * * *", daily: `${clock} * * *`, weekdays: `${clock} * * 1-5`, weekly: `${clock} * * ${weekday}`, monthly: `${clock} ${day} * *`, cron };
  return { cron: crons[repeat], timezone };
}

export function inWords(schedule) {
  if (schedule.at) return fill(gettext("Once, %(time)s"), { time: momentOf(schedule.at) });
  const { repeat, time, weekday, day, cron, timezone } = choicesOf(schedule);
  const sentences = {
    hourly: REPEATS.hourly,
    daily: gettext("Every day at %(time)s"),
    weekdays: gettext("Weekdays at %(time)s"),
    weekly: gettext("Every %(weekday)s at %(time)s"),
    monthly: day === "L" ? gettext("The last day of each month at %(time)s") : gettext("Day %(day)s of each month at %(time)s"),
    cron,
  };
  const words = fill(sentences[repeat], { time: CLOCK.format(new Date(`2023-01-01T${time}Z`)), weekday: WEEKDAYS[weekday], day });
  return timezone === OWN_ZONE ? words : `${words} (${timezone})`;
}
